package dev.foldlog.cli.operate;

import dev.foldlog.cli.command.Shutdown;
import dev.foldlog.cli.command.UserCommand;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.compactor.share.JobPass;
import dev.foldlog.internal.compactor.share.Jobs;
import dev.foldlog.internal.log.lock.JobLock;
import dev.foldlog.internal.projector.history.Point;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that runs a program under {@code FILE.lock}, and takes in what that does to the file. */
abstract class JobCommand extends WriteCommand {
    /**
     * Holds the program back until the lock file names it. Otherwise a kill of this process at the wrong moment would free
     * the lock under a running program.
     */
    private static final String GATE =
            "until grep -qs \"^command=$$ \" \"$1\"; do kill -0 $PPID 2>/dev/null || exit 1; sleep 0.005; done; shift; exec \"$@\"";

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
        Duration stale = staleAfter == null ? JobLock.STALE_AFTER : Point.age(staleAfter);
        try (OpenStore store = open(terminal)) {
            if (store.isInJob()) {
                return UserCommand.start(UserCommand.builder(command)).waitFor();
            }
            Jobs.Held job = store.beginJob(name, stale, exclusive, terminal::say);
            try (Shutdown signal = Shutdown.graceful(Duration.ofDays(1));
                    job) {
                job.creditTo(actor, note);
                Process process = start(command, job, store.reader().directory().jobLock());
                signal.whenRequested(process::destroy);
                job.running(process.pid());
                if (process.waitFor() == 0) {
                    job.succeeded();
                }
                return process.exitValue();
            }
        }
    }

    private static Process start(List<String> command, Jobs.Held job, Path lock) {
        List<String> words = new ArrayList<>(
                File.separatorChar == '/' ? List.of("/bin/sh", "-c", GATE, "foldlog", lock.toString()) : List.of());
        words.addAll(command);
        ProcessBuilder builder = UserCommand.builder(words);
        builder.environment().merge(JobPass.VARIABLE, job.pass().text(), (outer, own) -> outer + " " + own);
        return UserCommand.start(builder);
    }
}
