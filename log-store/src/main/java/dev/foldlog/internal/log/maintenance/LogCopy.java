package dev.foldlog.internal.log.maintenance;

import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.segment.FrameSource;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies a log as it is at one moment, without stopping its writers. */
public final class LogCopy {
    /** Receives one file of the copy. {@code name} is its path within the store's directory. */
    public interface FileSink {
        void file(String name, InputStream content, long length) throws IOException;
    }

    private record Opened(Path file, InputStream content, long length) {}

    private LogCopy() {}

    /** Checks every frame, copies the files, and returns the tip that the copy ends with. */
    public static Tip run(LogReader log, FileSink out) throws IOException {
        StoreDirectory directory = log.directory();
        try (LogCursor cursor = log.cursorAfter(log.baseSeq())) {
            cursor.skipTo(log.visibleSeq());
        }
        for (Patience patience = new Patience(log.options().timeout()); ; ) {
            List<Opened> files = new ArrayList<>();
            try {
                Tip tip = open(log, files);
                if (tip != null) {
                    for (Opened file : files) {
                        String name = directory.path().relativize(file.file).toString();
                        out.file(name.replace(File.separatorChar, '/'), file.content, file.length);
                    }
                    return tip;
                }
            } finally {
                for (Opened file : files) {
                    file.content.close();
                }
            }
            if (!patience.pause()) {
                throw patience.timedOut(directory.log(), "whose files keep being replaced");
            }
        }
    }

    /**
     * Opens every file before any is copied, because an open file stays readable after it is replaced. Returns the tip
     * of the copy, or null if the log's files changed meanwhile and the caller must try again.
     */
    private static @Nullable Tip open(LogReader log, List<Opened> files) throws IOException {
        StoreDirectory directory = log.directory();
        Pieces pieces = Pieces.list(directory);
        List<Path> paths = new ArrayList<>(List.of(directory.format()));
        if (pieces.baseSeq() > 0) {
            paths.add(Pieces.basePath(directory, pieces.baseSeq()));
        }
        pieces.live().forEach(piece -> paths.add(piece.file()));
        try {
            for (Path path : paths) {
                SeekableByteChannel channel = Files.newByteChannel(path);
                files.add(new Opened(path, Channels.newInputStream(channel), channel.size()));
            }
            long head = log.visibleSeq();
            Bookmark end = null;
            try (FrameSource newest =
                    pieces.live().get(pieces.live().size() - 1).open(directory)) {
                for (Frame frame = newest.next(); frame != null && frame.lastSeq() <= head; frame = newest.next()) {
                    end = newest.bookmarkAfter(frame);
                }
            }
            Opened last = files.get(files.size() - 1);
            if (end == null
                    || end.seq() != head
                    || !Pieces.list(directory).live().equals(pieces.live())) {
                return null;
            }
            files.set(files.size() - 1, new Opened(last.file, last.content, end.endOffset()));
            return end.tip();
        } catch (NoSuchFileException e) {
            return null;
        }
    }
}
