package dev.foldlog.cli.write;

import dev.foldlog.cli.command.Values;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Put;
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
    protected Operation operation(Terminal terminal) throws IOException {
        return new Put(target(), Values.read(value, terminal));
    }
}
