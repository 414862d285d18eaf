package dev.foldlog.cli.queue;

import dev.foldlog.Answer;
import dev.foldlog.Applied;
import dev.foldlog.Claimed;
import dev.foldlog.Step;
import dev.foldlog.Store;
import dev.foldlog.WriteOptions;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.RequestCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.protocol.Descriptions;
import dev.foldlog.protocol.Point;
import java.util.List;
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
    protected Step step(Terminal terminal) {
        return collection.steps().claim(most, Point.age(lease));
    }

    /** A claim that waits creates a missing store, because a consumer may start before any producer. */
    @Override
    protected boolean createsStore() {
        return !Point.age(wait).isZero();
    }

    @Override
    protected Applied send(Store store, WriteOptions options, Step claim) {
        return store.awaitClaim(options, claim, Point.age(wait), empty -> false);
    }

    @Override
    protected int report(Applied applied, Terminal terminal) {
        List<Claimed<byte[]>> items = applied.last(Answer.Claims.class).items();
        if (items.isEmpty()) {
            throw new NotFoundException("there is nothing to claim");
        }
        items.forEach(item -> terminal.print(Descriptions.of(item)));
        return 0;
    }
}
