package dev.foldlog.cli.operate;

import dev.foldlog.Maintenance;
import dev.foldlog.cli.command.Subcommand;
import dev.foldlog.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "unlock",
        description = "Remove a lock whose holder is gone. One that is alive is refused.",
        footer = "  foldlog unlock mail.json")
public final class UnlockCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "FILE", description = "The JSON or TDL file.")
    Path file;

    @Option(
            names = "--force",
            description = "Also remove a lock that foldlog cannot read. A live holder's still stays.")
    boolean force;

    @Override
    public int run(Terminal terminal) {
        List<String> removed = Maintenance.unlock(file, force);
        (removed.isEmpty() ? List.of(file + " is not locked") : removed).forEach(terminal::say);
        return 0;
    }
}
