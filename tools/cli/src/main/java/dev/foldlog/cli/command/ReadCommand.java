package dev.foldlog.cli.command;

import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.document.AdoptOptions;
import dev.foldlog.internal.projector.history.Point;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that takes no lock and creates nothing. */
public abstract class ReadCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "FILE", description = "The file, its .foldlog directory, or a backup.")
    protected Path source;

    @Option(
            names = "--format",
            order = 70,
            paramLabel = "json|tdl",
            description = "The format of a file that has no log yet; for export, what to print.")
    protected @Nullable Format format;

    @Option(
            names = "--local",
            order = 71,
            description = "For a store on Kafka, read this host's copy without catching up.")
    boolean local;

    @Option(
            names = "--timeout",
            order = 72,
            paramLabel = "SECONDS",
            description = "How long to wait for Kafka. The default is 30.")
    @Nullable
    String timeout;

    /** Returns whether a store on Kafka is brought up to date first, unless {@code --local} is given. */
    protected boolean catchesUp() {
        return true;
    }

    protected @Nullable Format sourceFormat() {
        return format;
    }

    /** Returns whether {@code --format} may differ from the store's, because it also says what to print. */
    protected boolean convertsFormat() {
        return false;
    }

    /** Returns whether the command shows the history alone, and so lacks an edit that no writer has taken in. */
    protected boolean showsHistory() {
        return false;
    }

    protected abstract void read(StoreReader reader, Terminal terminal) throws IOException, InterruptedException;

    @Override
    public final int run(Terminal terminal) throws IOException, InterruptedException {
        try (StoreReader reader = StoreReader.open(
                source,
                new Settings(
                        LogOptions.defaults(terminal::warn)
                                .with(terminal.progress())
                                .waiting(timeout == null ? LogOptions.TIMEOUT : Point.age(timeout)),
                        AdoptOptions.DEFAULT.withFormat(sourceFormat()),
                        Origin.here(),
                        false,
                        Map.of(),
                        null,
                        local || !catchesUp()))) {
            Format named = sourceFormat();
            Format actual =
                    named == null ? null : reader.current().layout().envelope().format();
            if (named != actual && !convertsFormat()) {
                throw new InvalidInputException(source + " is a store in " + actual + ", not " + named
                        + "; `foldlog export --format` converts it");
            }
            if (showsHistory()) {
                reader.warnOfPendingEdit();
            }
            read(reader, terminal);
        }
        return 0;
    }
}
