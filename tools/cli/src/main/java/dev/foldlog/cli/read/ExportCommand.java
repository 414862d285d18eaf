package dev.foldlog.cli.read;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.FileFormat;
import dev.foldlog.Snapshot;
import dev.foldlog.Store;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Terminal;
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
    protected void read(Store store, Terminal terminal) throws IOException {
        Snapshot snapshot = Points.snapshot(store, at, terminal);
        snapshot.export(terminal.out(), requireNonNullElse(format, snapshot.format()));
    }

    @Override
    protected boolean convertsFormat() {
        return true;
    }

    /**
     * If the file's name tells its format, the name decides how it is read, and {@code --format} only says what to
     * print.
     */
    @Override
    protected @Nullable FileFormat sourceFormat() {
        return FileFormat.ofName(source) == FileFormat.TDL || source.toString().endsWith(".json") ? null : format;
    }
}
