package dev.foldlog.internal.log;

import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.lock.Holds;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.segment.ChronicleRuntime;
import dev.foldlog.internal.log.segment.NewSegment;
import dev.foldlog.internal.log.segment.SegmentId;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.IOException;

/** Holds every writer off while the log's end is replaced. It needs no healthy log. */
public final class TailReplacement implements AutoCloseable {
    private final StoreDirectory directory;
    private final LogOptions options;
    private final Holds holds;

    public TailReplacement(StoreDirectory directory, LogOptions options) throws IOException {
        ChronicleRuntime.requireJvmFlags();
        this.directory = directory;
        this.options = options;
        this.holds = Holds.await(
                directory,
                options.timeout(),
                Guard.Part.ARCHIVE,
                Guard.Part.CHECKPOINT,
                Guard.Part.APPEND,
                Guard.Part.SYNC);
    }

    /** Makes every handle fold again, after history before the head has changed. */
    public static void refold(StoreDirectory directory, LogOptions options) throws IOException {
        try (Holds holds = Holds.await(directory, options.timeout(), Guard.Part.APPEND)) {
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

    /** Puts that segment in place. If this stops midway, the next writer finds {@code CHANGING} set. */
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
