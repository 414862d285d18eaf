package dev.foldlog.cli.command;

import dev.foldlog.FileFormat;
import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.protocol.Point;
import java.io.IOException;
import java.nio.file.Path;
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
    protected @Nullable FileFormat format;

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

    protected @Nullable FileFormat sourceFormat() {
        return format;
    }

    /** Returns whether {@code --format} may differ from the store's, because it also says what to print. */
    protected boolean convertsFormat() {
        return false;
    }

    /** For a command that reads only the history, which lacks an edit until a writer takes it in. */
    protected static void warnOfPendingEdit(Store store, Terminal terminal) {
        if (store.fileIsEdited()) {
            terminal.warn(
                    store.file() + " was edited by another program, which is not in the history yet; `foldlog compact "
                            + store.file() + "` takes the edit in");
        }
    }

    protected final StoreOptions options(Terminal terminal) {
        StoreOptions options = StoreOptions.defaults()
                .onWarning(terminal::warn)
                .onProgress(terminal.progress())
                .noPublish();
        FileFormat named = sourceFormat();
        options = named == null ? options : options.format(named);
        options = timeout == null ? options : options.timeout(Point.age(timeout));
        return local || !catchesUp() ? options.localReads() : options;
    }

    protected abstract void read(Store store, Terminal terminal) throws IOException, InterruptedException;

    @Override
    public final int run(Terminal terminal) throws IOException, InterruptedException {
        try (Store store = Store.openReadOnly(source, options(terminal))) {
            FileFormat named = sourceFormat();
            FileFormat actual = named == null ? null : store.snapshot().format();
            if (named != actual && !convertsFormat()) {
                throw new InvalidInputException(source + " is a store in " + actual + ", not " + named
                        + "; `foldlog export --format` converts it");
            }
            read(store, terminal);
        }
        return 0;
    }
}
