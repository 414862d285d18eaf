package dev.foldlog.cli.operate;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.cli.command.Shutdown;
import dev.foldlog.cli.command.UserCommand;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.compact.HeldJob;
import dev.foldlog.internal.compact.JobPass;
import dev.foldlog.internal.history.Point;
import dev.foldlog.internal.lock.JobLock;
import dev.foldlog.internal.store.OpenStore;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "lock",
        description = "Run a command under FILE.lock, and take in what it does to the file.",
        footer = {
            "  foldlog lock mail.json --name cleanup -- node cleanup.js",
            "  foldlog lock .punkcheck --name installer --timeout 600 -- tclsh make.tcl"
        })
public final class LockCommand extends WriteCommand {
    /**
     * Holds the command back until the lock file names it. Otherwise a kill of this process at the wrong moment would
     * free the lock under a running command.
     */
    private static final String GATE =
            "until grep -qs \"^command=$$ \" \"$1\"; do kill -0 $PPID 2>/dev/null || exit 1; sleep 0.005; done; shift; exec \"$@\"";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "COMMAND",
            description = "What to run, after --. Its exit code is passed on.")
    List<String> command;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "What waiters are told. The default is the command's name.")
    @Nullable
    String name;

    @Option(
            names = "--stale-after",
            paramLabel = "AGE",
            description = "When a lock from another host may be broken. The default is 1h.")
    @Nullable
    String staleAfter;

    @Override
    public int run(Terminal terminal) throws InterruptedException {
        Duration stale = staleAfter == null ? JobLock.STALE_AFTER : Point.age(staleAfter);
        try (OpenStore store = open(terminal)) {
            if (store.compactor().job() != null) {
                return UserCommand.start(UserCommand.builder(command)).waitFor();
            }
            HeldJob job = store.compactor().beginJob(requireNonNullElse(name, command.get(0)), stale, terminal::say);
            try (Shutdown signal = Shutdown.graceful(Duration.ofDays(1));
                    job) {
                Process process = start(job, store.reader().directory().jobLock());
                signal.whenRequested(process::destroy);
                job.running(process.pid());
                if (process.waitFor() == 0) {
                    job.succeeded();
                }
                return process.exitValue();
            }
        }
    }

    private Process start(HeldJob job, Path lock) {
        List<String> words = new ArrayList<>(
                File.separatorChar == '/' ? List.of("/bin/sh", "-c", GATE, "foldlog", lock.toString()) : List.of());
        words.addAll(command);
        ProcessBuilder builder = UserCommand.builder(words);
        builder.environment().merge(JobPass.VARIABLE, job.pass().text(), (outer, own) -> outer + " " + own);
        return UserCommand.start(builder);
    }
}
