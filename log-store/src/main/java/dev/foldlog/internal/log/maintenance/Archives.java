package dev.foldlog.internal.log.maintenance;

import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.log.archive.ArchiveWriter;
import dev.foldlog.internal.log.archive.Base;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.segment.SegmentId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Makes every change to {@code archive/}. A change writes a new file, renames it into place, and only then deletes the
 * files that it replaces, so the log reads the same after a crash at any step. The caller holds the archive guard.
 */
public final class Archives {
    /** An archive below this size is joined with the next. */
    private static final long SMALL_BYTES = 1 << 20;

    private final LogReader log;
    private final StoreDirectory directory;
    private final Disk disk;

    public Archives(LogReader log) {
        this.log = log;
        this.directory = log.directory();
        this.disk = log.options().disk();
    }

    /** Returns the segments that are no longer appended to. */
    public List<Pieces.Piece> sealedSegments() throws IOException {
        return Pieces.list(directory).live().stream()
                .filter(piece -> !piece.archived() && piece.lastSeq() != Long.MAX_VALUE)
                .toList();
    }

    /** Seals the newest segment, and then archives every sealed segment. */
    public void archiveAll() throws IOException {
        log.seal();
        List<Pieces.Piece> sealed = sealedSegments();
        long lastSeq = sealed.isEmpty() ? 0 : sealed.get(sealed.size() - 1).lastSeq();
        for (long reached = 0; reached < lastSeq; ) {
            reached = archiveOldest();
        }
        Pieces.sweep(directory, disk);
    }

    /**
     * Archives the oldest sealed segments, about one full segment's worth. Returns the last seq that was archived, or
     * {@link Long#MAX_VALUE} if no segment is sealed.
     */
    public long archiveOldest() throws IOException {
        List<Pieces.Piece> sealed = sealedSegments();
        if (sealed.isEmpty()) {
            return Long.MAX_VALUE;
        }
        // The writer that sealed these segments may still be installing their successor, or may have died doing so. The
        // barrier waits for that writer or recovers, so the successor is durable before these are deleted.
        try (LogWriter writer = log.openWriter()) {
            writer.barrier();
        }
        Pieces pieces = Pieces.list(directory);
        Pieces.Piece last = sealed.get(0);
        long bytes = 0;
        for (int i = 0; i < sealed.size() && bytes < LogOptions.SEGMENT_BYTES / 2; i++) {
            last = sealed.get(i);
            bytes += last.file().toFile().length();
        }
        long firstSeq = sealed.get(0).id().firstSeq();
        Pieces.Piece before = pieces.holding(firstSeq - 1);
        if (before != null && Files.size(before.file()) < SMALL_BYTES) {
            firstSeq = before.id().firstSeq();
        }
        SegmentId id = new SegmentId(last.id().generation(), Math.max(firstSeq, pieces.baseSeq() + 1));
        write(id, last.lastSeq(), UnaryOperator.identity());
        Pieces.sweep(directory, disk);
        return last.lastSeq();
    }

    /** Writes an archive again, passing each frame through {@code edit} and leaving out pruned transactions. */
    public void rewrite(Pieces.Piece archive, UnaryOperator<Frame> edit) throws IOException {
        long firstSeq = Math.max(archive.id().firstSeq(), log.baseSeq() + 1);
        write(new SegmentId(archive.id().generation(), firstSeq), archive.lastSeq(), edit);
    }

    public void rewriteBase(long baseSeq, UnaryOperator<Frame> edit) throws IOException {
        try (Base.Reader base = new Base.Reader(directory, baseSeq);
                ArchiveWriter out = new ArchiveWriter(directory, disk)) {
            for (Frame frame = base.nextFrame(); frame != null; frame = base.nextFrame()) {
                out.add(edit.apply(frame));
            }
            out.install(Pieces.basePath(directory, baseSeq));
        }
    }

    private void write(SegmentId id, long lastSeq, UnaryOperator<Frame> edit) throws IOException {
        try (LogCursor cursor = log.cursorAfter(id.firstSeq() - 1);
                ArchiveWriter out = new ArchiveWriter(directory, disk)) {
            while (cursor.seq() < lastSeq) {
                out.add(edit.apply(cursor.next().after(id.firstSeq() - 1)));
            }
            out.install(Pieces.archivePath(directory, id));
        }
    }
}
