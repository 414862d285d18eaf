package dev.foldlog.cli.write;

import dev.foldlog.Step;
import dev.foldlog.cli.command.Values;
import dev.foldlog.cli.terminal.Terminal;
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
    protected Step step(Terminal terminal) throws IOException {
        return steps().merge(key, Values.read(patch, terminal));
    }
}
