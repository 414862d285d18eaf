package dev.foldlog.cli.operate;

import dev.foldlog.HeldLock;
import dev.foldlog.Store;
import dev.foldlog.cli.command.Decoding;
import dev.foldlog.cli.command.Shutdown;
import dev.foldlog.cli.command.UserCommand;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.protocol.Point;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * A command that runs a program under {@code FILE.lock}, and takes the program's changes to the file into the history.
 */
abstract class JobCommand extends WriteCommand {

    @Option(names = "--exclusive", order = 10, description = "Make other writers wait, so that nothing conflicts.")
    boolean exclusive;

    @Option(
            names = "--stale-after",
            order = 11,
            paramLabel = "AGE",
            description = "When a lock from another host may be broken. The default is 1h.")
    @Nullable
    String staleAfter;

    /** Returns the program's exit code. */
    final int runJob(String name, List<String> command, Terminal terminal) throws InterruptedException {
        Duration stale = staleAfter == null ? HeldLock.STALE_AFTER : Point.age(staleAfter);
        try (Store store = open(terminal)) {
            if (store.holdsLock()) {
                return UserCommand.start(UserCommand.builder(command), null).waitFor();
            }
            // The lock's path is passed to the shell that starts the program.
            Decoding.requireEncodable("the path " + store.file(), store.file().toString());
            HeldLock job = store.lock(name, exclusive, stale, terminal::say);
            try (Shutdown signal = Shutdown.graceful(Duration.ofDays(1));
                    job) {
                job.creditTo(actor, note);
                Process process = UserCommand.start(UserCommand.builder(command), job);
                signal.whenRequested(process::destroy);
                if (process.waitFor() == 0) {
                    job.succeeded();
                }
                return process.exitValue();
            }
        }
    }
}
