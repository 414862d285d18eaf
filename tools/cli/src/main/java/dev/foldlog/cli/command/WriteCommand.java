package dev.foldlog.cli.command;

import dev.foldlog.FileFormat;
import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.protocol.Point;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that opens the store for writing. */
public abstract class WriteCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "FILE", description = "The JSON or TDL file.")
    protected Path file;

    @Option(
            names = "--actor",
            order = 50,
            paramLabel = "NAME",
            description = "Who the history says did it. The default is the OS user.")
    protected @Nullable String actor;

    @Option(names = "--note", order = 51, paramLabel = "TEXT", description = "A remark for the history.")
    protected @Nullable String note;

    @Option(
            names = "--timeout",
            order = 53,
            paramLabel = "SECONDS",
            description = "How long to wait for Kafka, or for a lock that is not changing hands. The default is 30.")
    @Nullable
    String timeout;

    @Option(
            names = "--no-sync",
            order = 54,
            description = "Skip the fsync. The write survives kill -9, but perhaps not power loss.")
    boolean noSync;

    @Option(
            names = "--no-publish",
            order = 55,
            description = "Write the log only, and leave the file to the next writer. compact, edit, lock, prune,"
                    + " erase and repair publish all the same.")
    boolean noPublish;

    @Option(
            names = "--format",
            order = 56,
            paramLabel = "json|tdl",
            description = "The format of a new store. The default goes by the file's name.")
    @Nullable
    FileFormat format;

    protected StoreOptions options(Terminal terminal) {
        StoreOptions options = StoreOptions.defaults().onWarning(terminal::warn);
        options = actor == null ? options : options.actor(actor);
        options = note == null ? options : options.note(note);
        options = timeout == null ? options : options.timeout(Point.age(timeout));
        options = noSync ? options.noSync() : options;
        options = noPublish ? options.noPublish() : options;
        return format == null ? options : options.format(format);
    }

    /** Opens the store, which is adopted or created if need be. */
    protected final Store open(Terminal terminal) {
        return Store.open(file, options(terminal));
    }

    /**
     * Opens the store, but refuses to create one. It is for commands that would have nothing to do in an empty store.
     */
    protected final Store openExisting(Terminal terminal) {
        return Store.open(file, options(terminal).mustExist());
    }

    /** Like {@link #openExisting}, with a progress bar, for a command that may work through the whole store. */
    protected final Store openWithProgress(Terminal terminal) {
        return Store.open(file, options(terminal).mustExist().onProgress(terminal.progress()));
    }

    protected final Store openReadOnly(Terminal terminal) {
        return Store.openReadOnly(file, options(terminal));
    }
}
