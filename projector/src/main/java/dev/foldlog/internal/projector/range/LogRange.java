package dev.foldlog.internal.projector.range;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.segment.Bookmark;
import java.util.ArrayList;
import java.util.List;

/**
 * Consecutive frames that are read once in order, and then again in parts. A byte is named by its offset from the start
 * of the first frame. Not thread-safe.
 */
final class LogRange {
    /**
     * Frames that are read again together.
     *
     * @param before where to resume to read them
     * @param crcs a hash of their checksums, to tell whether they are still the same
     */
    private record Stretch(Bookmark before, long endOffset, long lastSeq, long crcs) {}

    private final LogReader log;
    private final long stretchBytes;
    private final List<Stretch> stretches = new ArrayList<>();
    private Bookmark stretchStart;
    private Bookmark last;
    private long crcs;
    private long sizeBytes;

    LogRange(LogReader log, Bookmark start, long stretchBytes) {
        this.log = log;
        this.stretchBytes = stretchBytes;
        this.stretchStart = start;
        this.last = start;
    }

    /** Adds the next frame, and the place after it. */
    void add(Frame frame, Bookmark after) {
        sizeBytes += frame.length();
        crcs = 31 * crcs + frame.crc();
        last = after;
        if (sizeBytes - startOffset(stretches.size()) >= stretchBytes) {
            endStretch();
        }
    }

    private void endStretch() {
        if (last.seq() > stretchStart.seq()) {
            stretches.add(new Stretch(stretchStart, sizeBytes, last.seq(), crcs));
            stretchStart = last;
            crcs = 0;
        }
    }

    private long startOffset(int stretch) {
        return stretch == 0 ? 0 : stretches.get(stretch - 1).endOffset;
    }

    long sizeBytes() {
        return sizeBytes;
    }

    Bookmark last() {
        return last;
    }

    /** Is given the frame that holds one of the offsets that were asked for. */
    interface PartVisitor {
        /** {@code at} is where in {@code frame} the offset with this index lies. */
        void visit(int index, byte[] frame, int at);
    }

    /**
     * Reads the frames that hold these offsets, which rise.
     *
     * @throws NotFoundException if a prune or an erasure has changed them since they were added
     */
    void read(long[] offsets, PartVisitor visitor) {
        endStretch();
        try (LogCursor cursor = log.cursorAfter(0)) {
            for (int next = 0, number = 0; next < offsets.length; number++) {
                Stretch stretch = stretches.get(number);
                if (offsets[next] >= stretch.endOffset) {
                    continue;
                }
                // Reading through a short gap is quicker than opening the file again, above all in an archive.
                if (cursor.bookmark() != null && cursor.seq() >= stretches.get(Math.max(0, number - 3)).lastSeq) {
                    cursor.skipTo(stretch.before.seq());
                }
                moveTo(cursor, stretch.before);
                long start = startOffset(number);
                long found = 0;
                while (cursor.seq() < stretch.lastSeq) {
                    Frame frame = cursor.next();
                    for (; next < offsets.length && offsets[next] < start + frame.length(); next++) {
                        visitor.visit(next, frame.array(), (int) (offsets[next] - start));
                    }
                    start += frame.length();
                    found = 31 * found + frame.crc();
                }
                if (found != stretch.crcs) {
                    throw changed();
                }
            }
        } catch (IndexOutOfBoundsException partOfAnotherFrame) {
            throw changed();
        }
    }

    /** Moves a cursor, unless it is there already. */
    static void moveTo(LogCursor cursor, Bookmark place) {
        if ((cursor.bookmark() == null || cursor.seq() != place.seq()) && !cursor.resumeAt(place)) {
            throw changed();
        }
    }

    private static NotFoundException changed() {
        return new NotFoundException("the history was rewritten while it was being read");
    }
}
