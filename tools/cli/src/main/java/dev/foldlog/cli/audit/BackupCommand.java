package dev.foldlog.cli.audit;

import dev.foldlog.Store;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Terminal;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = "Write the whole history to one file, without stopping writers, and print its anchor.",
        footer = "  foldlog backup mail.json mail.backup")
public final class BackupCommand extends ReadCommand {
    @Parameters(index = "1", paramLabel = "OUT", description = "Where to write it.")
    Path out;

    @Option(names = "--force", description = "Replace the output if it exists.")
    boolean force;

    @Override
    protected void read(Store store, Terminal terminal) {
        warnOfPendingEdit(store, terminal);
        terminal.print(store.backup(out, force));
    }
}
