package dev.foldlog.internal.log;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.segment.SegmentId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Tells readers how far they may read. It takes no lock, writes nothing, and works on a read-only copy. */
public final class LogReader {
    /** A look at the path costs more than a read, so a store that was replaced is noticed within this time. */
    private static final long IDENTITY_CHECK_NANOS = 100_000_000;

    private final StoreDirectory directory;
    private final LogOptions options;
    private final LongSupplier witness;
    private volatile @Nullable Control control;
    private volatile long identityCheckedNanos = System.nanoTime();
    /** The end of the log as a scan found it, which stands until a writer revives the control file. */
    private volatile long scannedSeq = -1;
    /** Up to where this reader has synced the log itself. */
    private volatile long syncedHere;

    /** Opens a log that exists; {@code witness} gives the highest seq that files outside it say was on disk. */
    public LogReader(StoreDirectory directory, LogOptions options, LongSupplier witness) {
        this.directory = directory;
        this.options = options;
        this.witness = witness;
    }

    public StoreDirectory directory() {
        return directory;
    }

    public LogOptions options() {
        return options;
    }

    /** Returns a seq that is at or past every acknowledged write, and on disk unless this handle does not sync. */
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

    /** Returns the last seq that is known to be on disk, or -1 if only a writer's turn can tell. */
    public long syncedSeq() {
        visibleSeq();
        Control live = control;
        return live == null || !live.current() ? -1 : live.get(Control.Mark.SYNCED);
    }

    /** Returns a number of the control file, or 0 if there is none to believe. */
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
        return new LogCursor(
                directory,
                () -> {
                    Control live = control;
                    return live == null ? 0 : live.get(Control.Field.GENERATION);
                },
                seq,
                read -> options.progress()
                        .reached(read, Math.max(read, control == null ? scannedSeq : acknowledgedSeq())));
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

    /** Fails if the store that this reader has read is no longer the one at its path. It looks now, whenever it last did. */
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
            // A control file that is behind the other files was put back from a copy.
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

    /** Older segments were synced when they were sealed. */
    private void syncNewestSegment() throws IOException {
        List<SegmentId> segments = SegmentId.listLive(directory.log());
        if (!segments.isEmpty()) {
            options.disk().sync(segments.get(segments.size() - 1).file(directory.log()));
        }
    }
}
