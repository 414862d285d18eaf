package dev.foldlog.cli.read;

import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.document.JsonRenderer;
import dev.foldlog.internal.store.StoreReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "export",
        description = "Print the whole document, in the file's own bytes.",
        footer = "  foldlog export mail.json --at 1d > yesterday.json")
public final class ExportCommand extends ReadCommand {
    @Option(names = "--at", paramLabel = "POINT", description = "Read the past: " + Points.HELP + ".")
    @Nullable
    String at;

    @Override
    protected void read(StoreReader reader, Terminal terminal) throws IOException {
        JsonRenderer.file(Points.view(reader, at, terminal), terminal.out());
    }
}
