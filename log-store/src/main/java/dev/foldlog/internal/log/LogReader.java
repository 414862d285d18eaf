package dev.foldlog.internal.log;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.segment.FrameSource;
import dev.foldlog.internal.log.segment.SegmentId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A handle on one store's log. It tells readers how far they may read, and opens cursors, scans and writers. Reading
 * takes no lock and writes nothing, so it works on a read-only copy. Thread-safe.
 */
public final class LogReader {
    /**
     * How often a reader checks that its store was not deleted or replaced. The check costs more than a read, so it is
     * not made for every read.
     */
    private static final long IDENTITY_CHECK_NANOS = 100_000_000;

    private final StoreDirectory directory;
    private final LogOptions options;
    private final LongSupplier witness;
    private final LogCursor.Observer observer;
    private volatile @Nullable Control control;
    private volatile long identityCheckedNanos = System.nanoTime();
    /**
     * The last seq that a scan found, or -1 before any scan. It is used while the control file cannot be trusted, which
     * lasts until a writer recovers the log.
     */
    private volatile long scannedSeq = -1;
    /** The last seq that this reader has synced itself, because a no-sync writer had not. */
    private volatile long syncedHere;

    /**
     * Creates a handle. {@code witness} gives the highest seq that files outside the log, such as checkpoints, show to
     * have been on disk. A log that ends before that seq is damaged.
     */
    public LogReader(StoreDirectory directory, LogOptions options, LongSupplier witness) {
        this(directory, options, witness, (frame, source) -> {});
    }

    private LogReader(StoreDirectory directory, LogOptions options, LongSupplier witness, LogCursor.Observer observer) {
        this.observer = observer;
        this.directory = directory;
        this.options = options;
        this.witness = witness;
    }

    /** Returns another handle on this log, whose cursors show what they read to {@code watcher}. */
    public LogReader observedBy(LogCursor.Observer watcher) {
        LogReader observed = new LogReader(directory, options, witness, watcher);
        observed.control = control;
        observed.scannedSeq = scannedSeq;
        return observed;
    }

    public StoreDirectory directory() {
        return directory;
    }

    public LogOptions options() {
        return options;
    }

    /** Returns the highest seq that files outside the log show to have been on disk. */
    public long witnessedSeq() {
        return witness.getAsLong();
    }

    /** Returns how many segments and archives lie wholly between two seqs. */
    public int filesBetween(long afterSeq, long lastSeq) {
        try {
            int count = 0;
            for (Pieces.Piece piece : Pieces.list(directory).live()) {
                count += piece.id().firstSeq() > afterSeq && piece.lastSeq() <= lastSeq ? 1 : 0;
            }
            return count;
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.log(), e);
        }
    }

    /** Returns a new writer of this log, which the caller closes. */
    public LogWriter openWriter() {
        return new LogWriter(directory, options, witness);
    }

    /** Syncs the newest segment and starts a new one, unless the newest is empty. */
    public void seal() {
        try (LogWriter writer = new LogWriter(directory, options.sealing(), witness)) {
            writer.barrier();
        }
    }

    /** Returns the seq up to which readers may read. It covers every acknowledged write, and is on disk unless this
     * handle is in no-sync mode.
     */
    public long visibleSeq() {
        return visibleSeq(System.nanoTime());
    }

    /** Like {@link #visibleSeq()}, for a caller who has just read the clock. */
    public long visibleSeq(long nowNanos) {
        try {
            Control live = liveControl(nowNanos);
            if (live == null) {
                return scannedSeq();
            }
            long acknowledged = live.get(Control.Mark.UNSYNCED_ACK);
            long synced = Math.max(syncedHere, live.get(Control.Mark.SYNCED));
            if (acknowledged > synced && options.durable()) {
                syncNewestSegment();
                syncedHere = acknowledged;
            }
            return Math.max(synced, acknowledged);
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.path(), e);
        }
    }

    /** Returns the last seq that may have been acknowledged, without syncing it. */
    public long acknowledgedSeq() {
        Control live = control;
        return live == null || !live.current()
                ? visibleSeq()
                : Math.max(live.get(Control.Mark.SYNCED), live.get(Control.Mark.UNSYNCED_ACK));
    }

    /** Returns the last seq that is known to be on disk, or -1 while the control file cannot be trusted. */
    public long syncedSeq() {
        visibleSeq();
        Control live = control;
        return live == null || !live.current() ? -1 : live.get(Control.Mark.SYNCED);
    }

    /** Returns a field of the control file, or 0 if this reader has found no control file that it can trust. */
    public long get(Control.Field field) {
        try {
            Control live = control != null ? control : liveControl(System.nanoTime());
            return live == null ? 0 : live.get(field);
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.path(), e);
        }
    }

    /** Returns the last seq that was appended. Until it is acknowledged, no reply may rest on it. */
    public long appendedSeq() {
        long visible = visibleSeq();
        Control live = control;
        return live == null || !live.current() ? visible : Math.max(visible, live.get(Control.Mark.HEAD));
    }

    /** Returns a number that changes whenever transactions that could be read were dropped or changed. */
    public long cuts() {
        Control live = control;
        return live == null ? 0 : live.get(Control.Field.CUTS) + live.get(Control.Field.REWRITES);
    }

    /** Returns the last seq that was pruned, or 0. */
    public long baseSeq() {
        try {
            return Pieces.list(directory).baseSeq();
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.archive(), e);
        }
    }

    public LogCursor cursorAfter(long seq) {
        return new LogCursor(directory, this::generation, seq, this::report);
    }

    private long generation() {
        Control live = control;
        return live == null ? 0 : live.get(Control.Field.GENERATION);
    }

    private void report(Frame frame, FrameSource source) {
        observer.saw(frame, source);
        long readSeq = frame.lastSeq();
        options.progress().reached(readSeq, Math.max(readSeq, control == null ? scannedSeq : acknowledgedSeq()));
    }

    /** Checks the newest segment frame by frame. A writer's frame in progress looks like a torn tail. */
    public LogScan scan() {
        try {
            Control any = Control.openForReading(directory, options.disk());
            return LogScan.of(directory, Math.max(witness.getAsLong(), any == null ? 0 : any.get(Control.Mark.SYNCED)));
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.log(), e);
        }
    }

    /**
     * Fails if the store was deleted or replaced since this reader first read it. Unlike a read, this always checks.
     */
    public void requireInPlace() {
        Control live = control;
        try {
            if (live != null) {
                requireSame(directory, directory.control(), live.identity());
            }
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.path(), e);
        }
    }

    /** Returns the error for a handle whose files are no longer the ones at its path. */
    static StoreIoException replaced(StoreDirectory directory) {
        return new StoreIoException(
                directory.path() + " was deleted or replaced while it was open; open the store again");
    }

    static void requireSame(StoreDirectory directory, Path file, String identity) throws IOException {
        try {
            if (!Disk.identity(file).equals(identity)) {
                throw replaced(directory);
            }
        } catch (NoSuchFileException e) {
            throw replaced(directory);
        }
    }

    private @Nullable Control liveControl(long nowNanos) throws IOException {
        Control live = control;
        if (live == null) {
            live = Control.openForReading(directory, options.disk());
            if (live == null || !live.current()) {
                return null;
            }
            // If other files show a later seq than the control file does, the control file was restored from an old
            // copy.
            if (witness.getAsLong() > live.get(Control.Mark.SYNCED)) {
                return null;
            }
            control = live;
        } else if (nowNanos - identityCheckedNanos > IDENTITY_CHECK_NANOS) {
            requireSame(directory, directory.control(), live.identity());
            identityCheckedNanos = System.nanoTime();
        }
        return live.current() ? live : null;
    }

    private synchronized long scannedSeq() throws IOException {
        if (scannedSeq < 0) {
            LogScan scan = scan();
            if (scan.last().seq() > scan.syncedSeq()
                    && !Files.getFileStore(directory.log()).isReadOnly()) {
                syncNewestSegment();
            }
            scannedSeq = scan.last().seq();
        }
        return scannedSeq;
    }

    /** Only the newest segment needs an fsync, because the older ones were synced when they were sealed. */
    private void syncNewestSegment() throws IOException {
        List<SegmentId> segments = SegmentId.listLive(directory.log());
        if (!segments.isEmpty()) {
            options.disk().sync(segments.get(segments.size() - 1).file(directory.log()));
        }
    }
}
