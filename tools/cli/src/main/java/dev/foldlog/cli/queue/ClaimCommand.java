package dev.foldlog.cli.queue;

import dev.foldlog.internal.writer.operation.Result;

import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.RequestCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.Queues;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.projector.history.Point;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.queue.Claim;
import dev.foldlog.internal.writer.queue.Lease;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "claim",
        description = "Lease the oldest ready items, and print each with its receipt. With none, exit with 3.",
        footer = "  foldlog claim jobs.json -c jobs --lease 5m --wait 30s --max 10")
public final class ClaimCommand extends RequestCommand {
    @Mixin
    CollectionOption collection;

    @Option(
            names = "--lease",
            paramLabel = "AGE",
            description = "How long until an item comes back. The default is 30s.")
    String lease = "30s";

    @Option(
            names = "--wait",
            paramLabel = "AGE",
            description = "How long to wait for an item. The default is not at all.")
    String wait = "0";

    @Option(names = "--max", paramLabel = "N", description = "How many items at most. The default is 1.")
    int most = 1;

    @Override
    protected Operation operation(Terminal terminal) {
        return new Claim(collection.pointer(), Lease.millis(Point.age(lease)), most);
    }

    /** A consumer that waits may start before any producer. */
    @Override
    protected boolean createsStore() {
        return !Point.age(wait).isZero();
    }

    @Override
    protected Outcome send(OpenStore store, Request request) {
        return Queues.claim(store, request, Point.age(wait), empty -> false);
    }

    @Override
    protected int report(Outcome outcome, Terminal terminal) {
        Result.Leased leased = outcome.last(Result.Leased.class);
        if (leased.items().isEmpty()) {
            throw new NotFoundException("there is nothing to claim");
        }
        Json.of(leased.json()).elements().forEach(terminal::print);
        return 0;
    }
}
