package dev.foldlog.cli.queue;

import dev.foldlog.Store;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.Shutdown;
import dev.foldlog.cli.command.Values;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.protocol.Point;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "work",
        description = "Run a command for each item of a queue. Exit 0 acks the item, and any other returns it.",
        footer = {
            "  foldlog work mail.json -c items --workers 4 -- ./send-mail",
            "  foldlog work jobs.json -c jobs --drain -- python3 job.py"
        })
public final class WorkCommand extends WriteCommand {
    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "COMMAND",
            description =
                    "What to run, after --. It gets the value on standard input, and FOLDLOG_KEY and FOLDLOG_ATTEMPT.")
    List<String> command;

    @Mixin
    CollectionOption collection;

    @Option(names = "--workers", paramLabel = "N", description = "How many commands at once. The default is 1.")
    int workers = 1;

    @Option(names = "--drain", description = "Stop once every item is finished or dead.")
    boolean drain;

    @Option(
            names = "--lease",
            paramLabel = "AGE",
            description = "How soon an item comes back if this process dies. The default is 30s.")
    String lease = "30s";

    @Option(
            names = "--backoff",
            paramLabel = "AGE",
            description = "The delay after a first failure. It doubles, up to 5m. The default is 1s.")
    String backoff = "1s";

    @Option(
            names = "--grace",
            paramLabel = "AGE",
            description = "How long commands may go on after SIGTERM. The default is 5s.")
    String grace = "5s";

    @Option(
            names = "--keep",
            paramLabel = "PATCH",
            description = "Merge this into each item that is done, and keep it.")
    @Nullable
    String keep;

    @Override
    public int run(Terminal terminal) throws IOException {
        if (workers < 1 || workers > 1000) {
            throw new InvalidInputException("give from 1 to 1000 workers");
        }
        byte[] patch = keep == null ? null : Values.read(keep, terminal);
        if (patch != null && patch[0] != '{') {
            throw new InvalidInputException(
                    "--keep takes a merge patch, which is an object such as {\"status\":\"done\"}");
        }
        Worker.Plan plan = new Worker.Plan(
                collection.steps(), command, Point.age(lease), Point.age(backoff), Point.age(grace), patch, drain);
        try (Shutdown signal = Shutdown.graceful(Duration.ofDays(1));
                Store store = drain ? openExisting(terminal) : open(terminal)) {
            AtomicBoolean failed = new AtomicBoolean();
            Worker worker = new Worker(store, plan, terminal, () -> signal.requested() || failed.get());
            Runnable work = () -> {
                try {
                    worker.run();
                } catch (InterruptedException | RuntimeException e) {
                    failed.set(true);
                    throw new CompletionException(e);
                }
            };
            Executor ownThread = task -> Threads.daemon("foldlog-worker", task).start();
            CompletableFuture<?>[] runs = new CompletableFuture<?>[workers];
            Arrays.setAll(runs, i -> CompletableFuture.runAsync(work, ownThread));
            Threads.await(CompletableFuture.allOf(runs));
        }
        return 0;
    }
}
