package dev.foldlog.internal.log;

import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.segment.SegmentId;
import dev.foldlog.internal.log.segment.SegmentReader;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;

/**
 * What the newest segment really holds, found by checking every frame. This is how the end of the log is found when the
 * control file cannot be trusted.
 *
 * @param last the end of the unbroken run of intact frames
 * @param syncedSeq the highest seq that a frame or a file outside the log shows to have been on disk
 * @param debrisEnd where the non-zero bytes after {@code last} end; the end of {@code last} if there are none
 */
public record LogScan(Bookmark last, long syncedSeq, long debrisEnd) {
    /**
     * Scans the newest segment. A bad frame after {@code syncedSeq} is a torn tail: a write that never finished. A bad
     * frame at or before it is damage, and makes this throw.
     *
     * @param witnessedSeq the highest seq that a file outside the log says was on disk, read before the scan
     */
    public static LogScan of(StoreDirectory directory, long witnessedSeq) throws IOException {
        return upTo(Long.MAX_VALUE, directory, witnessedSeq);
    }

    /** Like {@link #of}, but it looks at nothing from the offset {@code limit} on. */
    static LogScan upTo(long limit, StoreDirectory directory, long witnessedSeq) throws IOException {
        List<SegmentId> segments = SegmentId.listLive(directory.log());
        if (segments.isEmpty()) {
            throw directory.damaged(directory.log() + " holds no segment");
        }
        SegmentId newest = segments.get(segments.size() - 1);
        try (SegmentReader reader = new SegmentReader(directory.log(), newest, limit)) {
            long synced = Math.max(witnessedSeq, newest.firstSeq() - 1);
            Bookmark last = null;
            long nextSeq = newest.firstSeq();
            Frame frame = reader.next();
            for (; frame != null && frame.firstSeq() == nextSeq; frame = reader.next()) {
                synced = Math.max(synced, frame.syncedSeq());
                last = reader.bookmarkAfter(frame);
                nextSeq = frame.lastSeq() + 1;
            }
            if (last == null) {
                throw LogCursor.unreadable(directory, reader.path(), nextSeq);
            }
            long debrisEnd = reader.endOfData(last.endOffset());
            if (debrisEnd > last.endOffset()) {
                for (frame = frame == null ? reader.search() : frame; frame != null; frame = reader.search()) {
                    synced = Math.max(synced, frame.syncedSeq());
                }
            }
            if (last.seq() < synced) {
                throw LogCursor.unreadable(directory, reader.path(), nextSeq);
            }
            return new LogScan(last, synced, debrisEnd);
        } catch (NoSuchFileException e) {
            if (!SegmentId.listAll(directory.log()).contains(newest)) {
                return of(directory, witnessedSeq);
            } // The segment was sealed and archived meanwhile, so the scan starts again.
            throw LogCursor.unreadable(directory, newest.file(directory.log()), newest.firstSeq());
        }
    }

    public long tornBytes() {
        return debrisEnd - last.endOffset();
    }
}
