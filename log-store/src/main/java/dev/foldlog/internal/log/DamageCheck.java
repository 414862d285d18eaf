package dev.foldlog.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.segment.SegmentId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/**
 * Stops writes on a damaged log. A handle checks the newest part before its first append, since checking all would make
 * opening cost the store. Whoever writes and meets damage further back leaves a mark, which every writer heeds.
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

    /** Stops all writers. To a handle whose store was replaced, the new one only looks damaged, so that marks nothing. */
    public static void mark(LogReader log, DamagedException damage) {
        StoreDirectory directory = log.directory();
        log.requireInPlace();
        try {
            directory.access().createFile(directory.damageMark());
            Files.writeString(directory.damageMark(), damage.getMessage());
        } catch (IOException e) {
            // It is marked already, or nothing can be written here in any case.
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

    /** Returns whether the newest segment ends there, and unless it is large, whether it is intact. */
    static boolean newestEndsAt(StoreDirectory directory, Bookmark end, long witnessedSeq) throws IOException {
        List<SegmentId> segments = SegmentId.listLive(directory.log());
        if (witnessedSeq > end.seq() || !segments.get(segments.size() - 1).equals(end.segment())) {
            return false;
        }
        if (end.endOffset() > AT_OPEN_BYTES) {
            return true;
        }
        LogScan scan = LogScan.of(directory, 0);
        return scan.last().tip().sameAs(end.tip()) && scan.tornBytes() == 0;
    }

    /** Reads the newest of the sealed files. */
    static void sealed(StoreDirectory directory) throws IOException {
        Pieces pieces = Pieces.list(directory);
        List<Pieces.Piece> live = pieces.live();
        int first = live.size() - 1;
        for (long left = AT_OPEN_BYTES; first > 0; first--) {
            // An archive holds several times its size.
            left -= live.get(first - 1).file().toFile().length()
                    * (live.get(first - 1).archived() ? 8 : 1);
            if (left < 0) {
                break;
            }
        }
        try (LogCursor cursor = new LogCursor(
                directory,
                () -> 0,
                first <= 0 ? pieces.baseSeq() : live.get(first).id().firstSeq() - 1,
                seq -> {})) {
            cursor.skipTo(live.isEmpty() ? 1 : live.get(live.size() - 1).id().firstSeq() - 1);
        } catch (NotFoundException expected) {
            // It was pruned meanwhile.
        }
    }
}
