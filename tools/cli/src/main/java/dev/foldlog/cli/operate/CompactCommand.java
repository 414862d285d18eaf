package dev.foldlog.cli.operate;

import dev.foldlog.Store;
import dev.foldlog.cli.command.Shutdown;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.ConflictException;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "compact",
        description = "Take in outside edits, and bring the file up to date.",
        footer = {"  foldlog compact mail.json", "  foldlog compact mail.json --watch"})
public final class CompactCommand extends WriteCommand {
    @Option(names = "--watch", description = "Keep the file current until stopped.")
    boolean watch;

    @Option(names = "--archive", description = "Also seal the log and compress it now.")
    boolean archive;

    @Option(names = "--force", description = "Replace a save that does not parse. It goes to kept/.")
    boolean force;

    @Override
    public int run(Terminal terminal) {
        try (Shutdown signal = Shutdown.graceful(watch ? Duration.ofMinutes(1) : Duration.ZERO);
                Store store = watch ? openExisting(terminal) : openWithProgress(terminal)) {
            try {
                terminal.say(file + " is current at seq " + store.compact(force));
            } catch (ConflictException unreadableSave) {
                if (!watch) {
                    throw unreadableSave;
                }
            }
            if (archive) {
                store.archive();
            }
            if (watch) {
                signal.await();
            }
        }
        return 0;
    }
}
