package dev.foldlog.cli.audit;

import dev.foldlog.Maintenance;
import dev.foldlog.StoreOptions;
import dev.foldlog.cli.command.Subcommand;
import dev.foldlog.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = "Make a live store from a backup, or from a .foldlog directory.",
        footer = "  foldlog restore mail.backup mail.json")
public final class RestoreCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "SOURCE",
            description = "A backup, a .foldlog directory, or another store's file.")
    Path source;

    @Parameters(index = "1", paramLabel = "FILE", description = "The file to restore.")
    Path file;

    @Option(names = "--force", description = "Set aside what is there.")
    boolean force;

    @Override
    public int run(Terminal terminal) {
        StoreOptions options = StoreOptions.defaults().onWarning(terminal::warn).onProgress(terminal.progress());
        Optional<Path> aside = Maintenance.restore(source, file, options, force);
        terminal.say("restored " + file
                + aside.map(path -> "; what was there is now in " + path).orElse(""));
        return 0;
    }
}
