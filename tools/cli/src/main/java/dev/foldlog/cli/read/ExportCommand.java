package dev.foldlog.cli.read;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.state.View;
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
        View view = Points.view(reader, at, terminal);
        FileText.write(view, requireNonNullElse(format, view.layout().envelope().format()), terminal.out());
    }

    @Override
    protected boolean convertsFormat() {
        return true;
    }

    /** A name that says its format is believed, and then the option only says what to print. */
    @Override
    protected @Nullable Format sourceFormat() {
        return Format.ofName(source) == Format.TDL || source.toString().endsWith(".json") ? null : format;
    }
}
