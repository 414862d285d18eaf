package dev.foldlog.cli.command;

import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.api.cluster.Cluster;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.compactor.merge.Sharing;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.document.AdoptOptions;
import dev.foldlog.internal.projector.history.Point;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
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
    Format format;

    /** Returns whether a person waits for this command to work through the whole store. */
    protected boolean showsProgress() {
        return false;
    }

    protected Map<Sharing, Boolean> declarations() {
        return Map.of();
    }

    protected AdoptOptions adoptOptions() {
        return AdoptOptions.DEFAULT;
    }

    protected final Settings settings(Terminal terminal) {
        LogOptions log = new LogOptions(
                !noSync,
                timeout == null ? LogOptions.TIMEOUT : Point.age(timeout),
                LogOptions.SEGMENT_BYTES,
                new Disk(),
                Clock.systemUTC(),
                terminal::warn,
                showsProgress() ? terminal.progress() : LogOptions.Progress.NONE);
        return new Settings(
                log,
                adoptOptions().withFormat(format),
                Origin.here().with(actor, note),
                !noPublish,
                declarations(),
                kafka(),
                false);
    }

    protected Cluster.@Nullable Address kafka() {
        return null;
    }

    /** Opens the store, which is adopted or created if need be. */
    protected final OpenStore open(Terminal terminal) {
        return OpenStore.open(file, settings(terminal));
    }

    /** Opens the store, for a command that would have nothing to do in a new one. */
    protected final OpenStore openExisting(Terminal terminal) {
        StoreReader.open(file, settings(terminal).local()).close();
        return open(terminal);
    }
}
