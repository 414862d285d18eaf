package dev.foldlog.cli.command;

import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.document.AdoptOptions;
import dev.foldlog.internal.log.LogOptions;
import dev.foldlog.internal.store.Settings;
import dev.foldlog.internal.store.StoreReader;
import dev.foldlog.internal.transaction.Origin;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** A command that takes no lock and creates nothing. */
public abstract class ReadCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "FILE", description = "The file, or its .foldlog directory.")
    protected Path source;

    protected abstract void read(StoreReader reader, Terminal terminal) throws IOException, InterruptedException;

    @Override
    public final int run(Terminal terminal) throws IOException, InterruptedException {
        try (StoreReader reader = StoreReader.open(
                source,
                new Settings(LogOptions.defaults(terminal::warn), AdoptOptions.DEFAULT, Origin.here(), false))) {
            read(reader, terminal);
        }
        return 0;
    }
}
