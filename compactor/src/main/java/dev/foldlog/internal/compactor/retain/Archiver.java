package dev.foldlog.internal.compactor.retain;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.lock.Holds;
import dev.foldlog.internal.log.maintenance.Archives;
import dev.foldlog.internal.log.options.LogOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/**
 * Decides when sealed segments are archived. Putting that off costs only disk space, so it waits until a burst of
 * writes is over. A stream that lasts is archived as it goes, behind the checkpoints, which then read no archive.
 */
public final class Archiver {
    private static final long LOOK_NANOS = Duration.ofSeconds(2).toNanos();

    /** Below this many bytes of log a second, the writer leaves a core free for archiving. */
    private static final long QUIET_BYTES_PER_SECOND = 16 << 20;

    private static final int MOST_WAITING = 16;

    /** More may wait for a checkpoint, which would otherwise have to decompress them again. */
    private static final int MOST_UNCHECKPOINTED = 32;

    /** Writes that were not quiet at this many looks in a row are a stream, which will not be over soon. */
    private static final int LOOKS_UNTIL_STREAM = 3;

    private final LogReader log;
    private final Archives archives;
    private long nextLookNanos = System.nanoTime() + LOOK_NANOS;
    private long seenBytes = -1;
    private long seenNanos;
    private int busyLooks;
    private long archivedForSeq;

    public Archiver(LogReader log) {
        this.log = log;
        this.archives = new Archives(log);
    }

    /**
     * Archives any segments that exceed the number that may wait, and one more if the handle is quiet.
     *
     * @param writtenBytes how much the handle has appended so far
     * @param checkpointedSeq where the handle's last checkpoint ends
     */
    public void tick(long writtenBytes, long checkpointedSeq) {
        if (busyLooks >= LOOKS_UNTIL_STREAM && checkpointedSeq != archivedForSeq) {
            // One segment at a time, so that a publish that falls due does not wait for long.
            boolean archived =
                    archiveIf(waiting -> !waiting.isEmpty() && waiting.get(0).lastSeq() <= checkpointedSeq);
            archivedForSeq = archived ? archivedForSeq : checkpointedSeq;
        }
        if (System.nanoTime() - nextLookNanos < 0) {
            return;
        }
        double seconds = (System.nanoTime() - seenNanos) / 1e9;
        boolean quiet = seenBytes >= 0 && writtenBytes - seenBytes < QUIET_BYTES_PER_SECOND * seconds;
        busyLooks = quiet ? 0 : Math.min(busyLooks + 1, LOOKS_UNTIL_STREAM);
        seenNanos = System.nanoTime();
        seenBytes = writtenBytes;
        nextLookNanos = System.nanoTime() + LOOK_NANOS;
        // Under load, only the segments beyond MOST_WAITING are archived, but all of those are.
        for (int surplus = waiting().size() - MOST_WAITING; surplus > 0; surplus--) {
            archiveIf(waiting -> waiting.size() > MOST_WAITING
                    && (waiting.get(0).lastSeq() <= checkpointedSeq || waiting.size() > MOST_UNCHECKPOINTED));
        }
        if (quiet && archiveIf(waiting -> !waiting.isEmpty())) {
            nextLookNanos = System.nanoTime();
        }
    }

    /**
     * Archives the oldest segment if enough is waiting. A short-lived writer closes before a tick archives anything.
     */
    public void onClose() {
        archiveIf(waiting -> waiting.stream()
                        .mapToLong(piece -> piece.file().toFile().length())
                        .sum()
                >= LogOptions.SEGMENT_BYTES / 2);
    }

    /** Seals the log and archives all of it. */
    public void archiveAll() {
        try (Holds holds = Holds.await(log.directory(), log.options().timeout(), Guard.Part.ARCHIVE)) {
            archives.archiveAll();
        } catch (IOException e) {
            throw new StoreIoException("archive " + log.directory().log(), e);
        }
    }

    private List<Pieces.Piece> waiting() {
        try {
            return archives.sealedSegments();
        } catch (IOException e) {
            throw new StoreIoException("read " + log.directory().log(), e);
        }
    }

    private boolean archiveIf(Predicate<List<Pieces.Piece>> due) {
        try {
            if (!due.test(waiting())) {
                return false;
            }
            try (Guard guard = Guard.open(log.directory());
                    Guard.Hold hold = guard.tryLock(Guard.Part.ARCHIVE)) {
                return hold != null && archives.archiveOldest() < Long.MAX_VALUE;
            }
        } catch (IOException e) {
            throw new StoreIoException("archive " + log.directory().log(), e);
        }
    }
}
