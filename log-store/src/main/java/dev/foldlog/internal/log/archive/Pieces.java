package dev.foldlog.internal.log.archive;

import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.segment.FrameSource;
import dev.foldlog.internal.log.segment.SegmentId;
import dev.foldlog.internal.log.segment.SegmentReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The files that make up the log at one moment, in order: archives, then segments. An archive has the generation of the
 * last segment in it, and replaces that segment and all older ones. A piece ends just before the first seq of any piece
 * of a later generation, whatever else its file holds.
 *
 * @param baseSeq the last seq that was pruned, or 0
 * @param obsolete the files that were replaced or pruned, and can be deleted
 */
public record Pieces(long baseSeq, List<Piece> live, List<Path> obsolete, long lastGeneration) {
    private static final Pattern BASE_NAME = Pattern.compile("base-(\\d{1,18})\\.zst");
    private static final String SUFFIX = ".zst";

    /** One file. {@code lastSeq} is {@link Long#MAX_VALUE} for the newest. */
    public record Piece(SegmentId id, Path file, boolean archived, long lastSeq) {
        public FrameSource open(StoreDirectory directory) throws IOException {
            return archived ? new ArchiveReader(file) : new SegmentReader(directory.log(), id);
        }
    }

    public static Path archivePath(StoreDirectory directory, SegmentId id) {
        return directory.archive().resolve(id.name() + SUFFIX);
    }

    public static Path basePath(StoreDirectory directory, long baseSeq) {
        return directory.archive().resolve("base-" + baseSeq + SUFFIX);
    }

    public static Pieces list(StoreDirectory directory) throws IOException {
        // Segments are listed before archives. A segment is deleted only after its archive exists, so in this order at
        // least one of the two is seen.
        List<SegmentId> segments = SegmentId.listAll(directory.log());
        List<Piece> all = new ArrayList<>();
        List<Path> obsolete = new ArrayList<>();
        long baseSeq = 0;
        for (Path file : Disk.list(directory.archive())) {
            String name = file.getFileName().toString();
            SegmentId id =
                    name.endsWith(SUFFIX) ? SegmentId.parse(name.substring(0, name.length() - SUFFIX.length())) : null;
            Matcher base = BASE_NAME.matcher(name);
            if (id != null) {
                all.add(new Piece(id, file, true, Long.MAX_VALUE));
            } else if (base.matches()) {
                baseSeq = Math.max(baseSeq, Long.parseLong(base.group(1)));
            }
            obsolete.addAll(id != null || base.matches() ? List.of(file) : List.of());
        }
        obsolete.remove(basePath(directory, baseSeq));
        long archivedGeneration = all.isEmpty() ? 0 : all.get(all.size() - 1).id.generation();
        for (SegmentId segment : segments) {
            if (segment.generation() > archivedGeneration) {
                all.add(new Piece(segment, segment.file(directory.log()), false, Long.MAX_VALUE));
            } else {
                obsolete.add(segment.directory(directory.log()));
            }
        }
        Deque<Piece> live = new ArrayDeque<>();
        long lastSeq = Long.MAX_VALUE;
        for (int i = all.size() - 1; i >= 0; i--) {
            Piece piece = all.get(i);
            if (piece.id.firstSeq() <= lastSeq && lastSeq > baseSeq) {
                live.addFirst(new Piece(piece.id, piece.file, piece.archived, lastSeq));
                lastSeq = piece.id.firstSeq() - 1;
            }
        }
        obsolete.removeAll(live.stream().map(Piece::file).collect(Collectors.toSet()));
        long lastGeneration = all.isEmpty() ? 0 : all.get(all.size() - 1).id.generation();
        return new Pieces(baseSeq, List.copyOf(live), obsolete, lastGeneration);
    }

    /** Syncs {@code archive/}, and then deletes the obsolete files. The caller holds the archive guard. */
    public static void sweep(StoreDirectory directory, Disk disk) throws IOException {
        List<Path> obsolete = list(directory).obsolete;
        disk.syncDirectory(directory.archive());
        for (Path path : obsolete) {
            Disk.deleteTree(path);
        }
    }

    /** Returns the piece that holds a seq, or null if the log starts later. */
    public @Nullable Piece holding(long seq) {
        for (Piece piece : live) {
            if (piece.id.firstSeq() <= seq && seq <= piece.lastSeq) {
                return piece;
            }
        }
        return null;
    }
}
