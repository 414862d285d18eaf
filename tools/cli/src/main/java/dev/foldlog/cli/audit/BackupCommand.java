package dev.foldlog.cli.audit;

import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.compactor.audit.Backup;
import java.io.IOException;
import java.nio.file.Files;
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
    protected boolean showsHistory() {
        return true;
    }

    @Override
    protected void read(StoreReader reader, Terminal terminal) throws IOException {
        if (Files.exists(out)
                && Files.exists(reader.directory().file())
                && Files.isSameFile(out, reader.directory().file())) {
            throw new InvalidInputException(out + " is the store's own file; name another");
        }
        reader.head();
        terminal.print(Backup.write(reader.log(), out, force).anchor());
    }
}
