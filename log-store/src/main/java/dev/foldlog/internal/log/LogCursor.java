package dev.foldlog.internal.log;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.archive.ArchiveReader;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.frame.KeyFilter;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.segment.FrameSource;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads frames in order, across archives and segments. It takes no lock and writes nothing. Not thread-safe. */
public final class LogCursor implements AutoCloseable {
    private final StoreDirectory directory;
    private final LongSupplier generation;
    private final Observer observer;
    private @Nullable Pieces pieces;
    private long listedGeneration;
    private @Nullable FrameSource reader;

    /** The last seq to take from the open file. Later seqs come from the next file, even if this file holds more. */
    private long readerLimit;

    private @Nullable Bookmark bookmark;
    private long seq;

    /** Is shown each frame that a cursor reads, with the file that it came from. */
    public interface Observer {
        void saw(Frame frame, FrameSource source);
    }

    /** Starts with the frame that holds the transaction after {@code afterSeq}. */
    LogCursor(StoreDirectory directory, LongSupplier generation, long afterSeq, Observer observer) {
        this.directory = directory;
        this.generation = generation;
        this.seq = afterSeq;
        this.observer = observer;
    }

    static DamagedException unreadable(StoreDirectory directory, Path file, long seq) {
        return directory.damaged("acknowledged history is damaged or missing at seq " + seq + " in " + file);
    }

    public static NotFoundException pruned(StoreDirectory directory, long baseSeq) {
        return new NotFoundException("the history of " + directory.file() + " up to seq " + baseSeq
                + " was pruned; it starts with the state at that seq");
    }

    /** Returns the last seq that was read or skipped. */
    public long seq() {
        return seq;
    }

    /** Returns the place after the last frame read, or null before the first. */
    public @Nullable Bookmark bookmark() {
        return bookmark;
    }

    /** Returns the file that the last frame came from. */
    public FrameSource source() {
        return requireNonNull(reader);
    }

    /** Goes to a bookmark. Returns false if the bookmark was made in a history that differs from this log's. */
    public boolean resumeAt(Bookmark wanted) {
        try {
            seq = wanted.seq() - 1;
            bookmark = null;
            closeReader();
            if (position().resumeAt(wanted)) {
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
                pieces = null;
                frame = readNext();
            }
            if (frame == null) {
                throw unreadable(directory, source().path(), seq + 1);
            }
            observer.saw(frame, source());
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

    /** Steps over the archived blocks that have no event with one of these {@link KeyFilter} hashes. */
    public void skipWithout(long[] keyHashes) {
        skipWhile(source -> source.lastSeqWithout(keyHashes, seq));
    }

    /** Steps over the archived blocks in which every transaction is dated after a time. */
    public void skipAfter(long timeMillis) {
        skipWhile(source -> source instanceof ArchiveReader archive ? archive.lastSeqAfter(timeMillis, seq) : seq);
    }

    /** Steps over the archived blocks in which every transaction is dated at or before a time. */
    public void skipBefore(long timeMillis) {
        skipWhile(source -> source.lastSeqBefore(timeMillis, seq));
    }

    private void skipWhile(ToLongFunction<FrameSource> lastUseless) {
        try {
            for (long goal; (goal = Math.min(lastUseless.applyAsLong(position()), readerLimit)) > seq; ) {
                seq = goal;
                bookmark = null;
            }
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.archive(), e);
        }
    }

    private @Nullable Frame readNext() throws IOException {
        FrameSource open = position();
        open.approach(seq);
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

    /** Returns a reader of the file that holds the next seq. */
    private FrameSource position() throws IOException {
        long now = generation.getAsLong();
        if (reader != null && pieces != null && now == listedGeneration && seq < readerLimit) {
            return reader;
        }
        while (true) {
            Pieces listed = pieces != null && now == listedGeneration ? pieces : Pieces.list(directory);
            pieces = listed;
            listedGeneration = now;
            if (seq < listed.baseSeq()) {
                throw pruned(directory, listed.baseSeq());
            }
            Pieces.Piece piece = listed.holding(seq + 1);
            try {
                if (piece != null && (reader == null || !reader.path().equals(piece.file()))) {
                    closeReader();
                    reader = piece.open(directory);
                }
                if (piece != null) {
                    readerLimit = piece.lastSeq();
                    return source();
                }
            } catch (NoSuchFileException expected) {
                // The file was deleted because another has replaced it. The next listing shows the replacement.
            }
            pieces = Pieces.list(directory);
            if (pieces.equals(listed)) {
                throw unreadable(directory, piece == null ? directory.log() : piece.file(), seq + 1);
            }
        }
    }

    private void closeReader() throws IOException {
        try (FrameSource open = reader) {
            reader = null;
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
