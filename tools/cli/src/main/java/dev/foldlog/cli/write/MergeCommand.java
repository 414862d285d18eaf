package dev.foldlog.cli.write;

import dev.foldlog.cli.command.Values;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.writer.operation.Merge;
import dev.foldlog.internal.writer.operation.Operation;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "merge",
        description = "Set some fields of a record (RFC 7396). A null removes a field.",
        footer = "  foldlog merge mail.json -c items m1 '{\"status\":\"read\",\"error\":null}'")
public final class MergeCommand extends RecordCommand {
    @Parameters(index = "2", paramLabel = "PATCH", description = Values.HELP)
    String patch;

    @Override
    protected Operation operation(Terminal terminal) throws IOException {
        return new Merge(target(), Values.read(patch, terminal));
    }
}
