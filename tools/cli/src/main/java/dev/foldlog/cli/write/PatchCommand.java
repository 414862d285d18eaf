package dev.foldlog.cli.write;

import dev.foldlog.Step;
import dev.foldlog.cli.command.Values;
import dev.foldlog.cli.terminal.Terminal;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "patch",
        description = "Apply a JSON Patch (RFC 6902) to a record.",
        footer = "  foldlog patch mail.json -c items m1 '[{\"op\":\"add\",\"path\":\"/tags/-\",\"value\":\"urgent\"}]'")
public final class PatchCommand extends RecordCommand {
    @Parameters(index = "2", paramLabel = "PATCH", description = Values.HELP)
    String patch;

    @Override
    protected Step step(Terminal terminal) throws IOException {
        return steps().patch(key, Values.read(patch, terminal));
    }

    @Override
    protected boolean createsStore() {
        return false;
    }
}
