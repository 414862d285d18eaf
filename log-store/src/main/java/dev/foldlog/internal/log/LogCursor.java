package dev.foldlog.internal.log;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.frame.Frame;
import dev.foldlog.internal.segment.Bookmark;
import dev.foldlog.internal.segment.SegmentId;
import dev.foldlog.internal.segment.SegmentReader;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Reads frames in order, across segments. It takes no lock and writes nothing. Not thread-safe. */
public final class LogCursor implements AutoCloseable {
    private final StoreDirectory directory;
    private final LongSupplier generation;
    private List<SegmentId> segments = List.of();
    private long listedGeneration = Long.MIN_VALUE;
    private @Nullable SegmentReader reader;
    /** The last seq that is read from the open segment. */
    private long readerLimit;

    private @Nullable Bookmark bookmark;
    private long seq;

    /** Starts with the frame that holds the transaction after {@code afterSeq}. */
    LogCursor(StoreDirectory directory, LongSupplier generation, long afterSeq) {
        this.directory = directory;
        this.generation = generation;
        this.seq = afterSeq;
    }

    static DamagedException unreadable(StoreDirectory directory, Path file, long seq) {
        return directory.damaged("acknowledged history is damaged or missing at seq " + seq + " in " + file);
    }

    /** Returns the last seq that was read or skipped. */
    public long seq() {
        return seq;
    }

    /** Returns the place after the last frame read, or null before the first. */
    public @Nullable Bookmark bookmark() {
        return bookmark;
    }

    /** Goes to a bookmark, or returns false if it belongs to another history than this log's. */
    public boolean resumeAt(Bookmark wanted) {
        try {
            seq = wanted.seq() - 1;
            bookmark = null;
            closeReader();
            SegmentReader open = position();
            if (open.id().equals(wanted.segment()) && open.resumeAt(wanted)) {
                seq = wanted.seq();
                bookmark = wanted;
                return true;
            }
            return next().tip().sameAs(wanted.tip());
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.log(), e);
        }
    }

    /** Returns the next frame, which the caller knows to have been appended. It is valid until the next call. */
    public Frame next() {
        try {
            Frame frame = readNext();
            if (frame == null) {
                // The log may have moved on to a new segment since it was listed.
                listedGeneration = Long.MIN_VALUE;
                frame = readNext();
            }
            if (frame == null) {
                throw unreadable(directory, requireNonNull(reader).path(), seq + 1);
            }
            return frame;
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.log(), e);
        }
    }

    /** Reads, and so checks, every frame up to a seq. */
    public void skipTo(long lastSeq) {
        while (seq < lastSeq) {
            next();
        }
    }

    private @Nullable Frame readNext() throws IOException {
        SegmentReader open = position();
        for (Frame frame = open.next(); frame != null; frame = open.next()) {
            boolean known = bookmark != null && frame.lastSeq() == seq;
            if (known && !frame.tip().sameAs(requireNonNull(bookmark).tip())) {
                throw directory.damaged(open.path() + " does not continue the history before seq " + (seq + 1));
            }
            if (frame.lastSeq() > seq) {
                if (frame.firstSeq() > seq + 1 || (bookmark != null && frame.firstSeq() <= seq)) {
                    throw unreadable(directory, open.path(), seq + 1);
                }
                seq = frame.lastSeq();
                bookmark = open.bookmarkAfter(frame);
                return frame;
            }
        }
        return null;
    }

    /** Returns a reader of the segment that holds the next seq. */
    private SegmentReader position() throws IOException {
        long now = generation.getAsLong();
        if (reader != null && now == listedGeneration && seq < readerLimit) {
            return reader;
        }
        while (true) {
            if (now != listedGeneration) {
                segments = SegmentId.listLive(directory.log());
                listedGeneration = now;
            }
            int index = segments.size() - 1;
            while (index >= 0 && segments.get(index).firstSeq() > seq + 1) {
                index--;
            }
            if (index < 0) {
                throw unreadable(directory, directory.log(), seq + 1);
            }
            SegmentId segment = segments.get(index);
            readerLimit = index + 1 < segments.size() ? segments.get(index + 1).firstSeq() - 1 : Long.MAX_VALUE;
            try {
                if (reader == null || !reader.id().equals(segment)) {
                    closeReader();
                    reader = new SegmentReader(directory.log(), segment);
                }
                return reader;
            } catch (NoSuchFileException e) {
                // Recovery deletes a segment once another replaces it whole.
                if (SegmentId.listLive(directory.log()).contains(segment)) {
                    throw unreadable(directory, segment.file(directory.log()), seq + 1);
                }
                listedGeneration = Long.MIN_VALUE;
            }
        }
    }

    private void closeReader() throws IOException {
        SegmentReader open = reader;
        reader = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        try {
            closeReader();
        } catch (IOException e) {
            throw new StoreIoException("close " + directory.log(), e);
        }
    }
}
