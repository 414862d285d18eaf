package dev.foldlog.internal.log.segment;

import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.frame.KeyFilter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One file of the log, read frame by frame. Not thread-safe. */
public interface FrameSource extends Closeable {
    Path path();

    /** Returns the next frame, or null without moving if what follows is not a whole, intact one. */
    @Nullable
    Frame next() throws IOException;

    /** Steps over whatever is unreadable, and returns the next intact frame in the file. */
    @Nullable
    Frame search() throws IOException;

    /** Returns the place after {@code frame}, which was the last one read. */
    Bookmark bookmarkAfter(Frame frame);

    /** Goes to the bookmark, or returns false if the frame that it names is not there. */
    default boolean resumeAt(Bookmark bookmark) throws IOException {
        return false;
    }

    /** Skips ahead toward the frame that holds the transaction after {@code seq}, if the file has an index. */
    default void approach(long seq) throws IOException {}

    /**
     * Returns how far after {@code seq} no event has one of these {@link KeyFilter} hashes. The result is {@code seq}
     * itself if nothing can be skipped.
     */
    default long lastSeqWithout(long[] keyHashes, long seq) {
        return seq;
    }

    /** Returns a seq, {@code seq} or a later one, up to which no transaction is later than a time. */
    default long lastSeqBefore(long timeMillis, long seq) {
        return seq;
    }
}
