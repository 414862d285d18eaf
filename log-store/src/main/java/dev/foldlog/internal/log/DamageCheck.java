package dev.foldlog.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.segment.SegmentEnd;
import dev.foldlog.internal.log.segment.SegmentId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/**
 * Stops writes to a damaged log. Before its first append a writer checks only the newest part of the log, so that the
 * time to open does not grow with the store. A writer that later meets damage further back creates the file
 * {@code damaged}, which stops every writer.
 */
public final class DamageCheck {
    /** About what can be checked in the time that loading Chronicle takes. */
    private static final long AT_OPEN_BYTES = 8 << 20;

    private DamageCheck() {}

    /** Reads every frame, and marks the store if one is damaged. */
    public static void all(LogReader log) {
        try (LogCursor cursor = log.cursorAfter(log.baseSeq())) {
            cursor.skipTo(log.visibleSeq());
        } catch (DamagedException e) {
            mark(log, e);
            throw e;
        }
    }

    /**
     * Marks the store as damaged, which stops all writers. If the store was replaced since this handle opened it, this
     * throws and marks nothing, because a sound new store also looks damaged to an old handle.
     */
    public static void mark(LogReader log, DamagedException damage) {
        StoreDirectory directory = log.directory();
        log.requireInPlace();
        try {
            directory.access().createFile(directory.damageMark());
            Files.writeString(directory.damageMark(), damage.getMessage());
        } catch (IOException e) {
            // Either the mark exists already, or the directory cannot be written, which stops writers as well.
            damage.addSuppressed(e);
        }
    }

    static void requireUnmarked(StoreDirectory directory) throws IOException {
        if (directory.damageMark().toFile().exists()) {
            String found = new String(Files.readAllBytes(directory.damageMark()), UTF_8);
            throw found.isBlank()
                    ? directory.damaged(directory.log() + " was found damaged")
                    : new DamagedException(found);
        }
    }

    /**
     * Returns whether the log really ends at {@code end}. The newest segment is also checked frame by frame, unless it
     * is too large to read at open.
     */
    static boolean newestEndsAt(StoreDirectory directory, SegmentEnd claimed, long witnessedSeq) throws IOException {
        Bookmark end = claimed.last();
        List<SegmentId> segments = SegmentId.listLive(directory.log());
        if (witnessedSeq > end.seq() || !segments.get(segments.size() - 1).equals(end.segment())) {
            return false;
        }
        if (end.endOffset() > AT_OPEN_BYTES) {
            return true;
        }
        // Whatever lies beyond the zeros is overwritten before it is used. Reading that sparse part would make the
        // kernel
        // cache it in large units, each of which a small commit then flushes whole.
        LogScan scan = LogScan.upTo(claimed.zeroedTo(), directory, 0);
        return scan.last().tip().sameAs(end.tip()) && scan.tornBytes() == 0;
    }

    /** Checks the newest sealed files, up to about {@link #AT_OPEN_BYTES} of frames. */
    static void sealed(StoreDirectory directory) throws IOException {
        Pieces pieces = Pieces.list(directory);
        List<Pieces.Piece> live = pieces.live();
        int first = live.size() - 1;
        for (long left = AT_OPEN_BYTES; first > 0; first--) {
            // An archive is compressed, so reading it costs several times its size.
            left -= live.get(first - 1).file().toFile().length()
                    * (live.get(first - 1).archived() ? 8 : 1);
            if (left < 0) {
                break;
            }
        }
        long afterSeq = first <= 0 ? pieces.baseSeq() : live.get(first).id().firstSeq() - 1;
        try (LogCursor cursor = new LogCursor(directory, () -> 0, afterSeq, (frame, source) -> {})) {
            cursor.skipTo(live.isEmpty() ? 1 : live.get(live.size() - 1).id().firstSeq() - 1);
        } catch (NotFoundException expected) {
            // The files were pruned while they were being read, so nothing is left to check.
        }
    }
}
