package dev.foldlog.cli.write;

import dev.foldlog.Step;
import dev.foldlog.cli.command.Values;
import dev.foldlog.cli.terminal.Terminal;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "put",
        description = "Set a record.",
        footer = {
            "  foldlog put mail.json -c items m1 '{\"status\":\"new\"}'",
            "  foldlog put mail.json -c items m1 @mail.txt --if-version 7"
        })
public final class PutCommand extends RecordCommand {
    @Parameters(index = "2", paramLabel = "VALUE", description = Values.HELP)
    String value;

    @Override
    protected Step step(Terminal terminal) throws IOException {
        return steps().put(key, Values.read(value, terminal));
    }
}
