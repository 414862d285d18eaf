package dev.foldlog.internal.log.maintenance;

import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard.Part;
import dev.foldlog.internal.log.lock.Holds;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.segment.ChronicleRuntime;
import dev.foldlog.internal.log.segment.NewSegment;
import dev.foldlog.internal.log.segment.SegmentId;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.IOException;

/** Keeps every writer out while a repair replaces the end of the log. It works on a damaged log. */
public final class TailReplacement implements AutoCloseable {
    private final StoreDirectory directory;
    private final LogOptions options;
    private final Holds holds;

    public TailReplacement(StoreDirectory directory, LogOptions options) throws IOException {
        ChronicleRuntime.requireJvmFlags();
        this.directory = directory;
        this.options = options;
        this.holds = Holds.await(directory, options.timeout(), Part.ARCHIVE, Part.CHECKPOINT, Part.APPEND, Part.SYNC);
    }

    /** Makes every handle rebuild its state from the log. Call this after history was pruned or erased. */
    public static void refold(StoreDirectory directory, LogOptions options) throws IOException {
        try (Holds holds = Holds.await(directory, options.timeout(), Part.APPEND)) {
            Control.openForWriting(directory, options.disk()).rewritten();
        }
    }

    /** Starts a segment that will replace all that follows {@code tip}. */
    public NewSegment replaceAfter(Tip tip) throws IOException {
        directory.access().createDirectory(directory.log());
        long announced =
                Control.openForWriting(directory, options.disk()).get(Control.Field.GENERATION) & Integer.MAX_VALUE;
        return new NewSegment(
                options.disk(), directory.log(), Math.max(Pieces.list(directory).lastGeneration(), announced) + 1, tip);
    }

    /**
     * Installs the segment that {@link #replaceAfter} started. If this stops midway, the next writer finds
     * {@code CHANGING} set, and recovers.
     */
    public void install(NewSegment segment) throws IOException {
        Control control = Control.openForWriting(directory, options.disk());
        control.set(Control.Field.CHANGING, 1);
        control.cut();
        control.reset(segment.install());
        control.cut();
        SegmentId.deleteReplaced(directory.log());
    }

    @Override
    public void close() throws IOException {
        holds.close();
    }
}
