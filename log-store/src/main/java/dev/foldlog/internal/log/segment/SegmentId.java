package dev.foldlog.internal.log.segment;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names a segment, as {@code GENERATION-FIRSTSEQ}. A segment ends where a later generation starts, whatever else its
 * file holds: that is how a torn tail is dropped without touching the bytes.
 */
public record SegmentId(long generation, long firstSeq) {
    /** What Chronicle calls the one cycle of a queue whose clock stands at zero. */
    static final String DATA_FILE = "19700101F.cq4";

    static final String METADATA_FILE = "metadata.cq4t";

    private static final Pattern NAME = Pattern.compile("(\\d{8,18})-(\\d{16,18})");

    public static @Nullable SegmentId parse(String text) {
        Matcher name = NAME.matcher(text);
        return name.matches() ? new SegmentId(Long.parseLong(name.group(1)), Long.parseLong(name.group(2))) : null;
    }

    /** Returns every segment in {@code log}, oldest generation first. */
    public static List<SegmentId> listAll(Path log) throws IOException {
        List<SegmentId> all = new ArrayList<>();
        for (Path entry : Disk.list(log)) {
            SegmentId id = parse(entry.getFileName().toString());
            if (id != null) {
                all.add(id);
            }
        }
        all.sort(Comparator.comparingLong(SegmentId::generation));
        return all;
    }

    /** Returns the segments that make up the log, in order: all but those that a later one replaces whole. */
    public static List<SegmentId> listLive(Path log) throws IOException {
        List<SegmentId> live = new ArrayList<>();
        for (SegmentId segment : listAll(log)) {
            while (!live.isEmpty() && live.get(live.size() - 1).firstSeq >= segment.firstSeq) {
                live.remove(live.size() - 1);
            }
            live.add(segment);
        }
        return live;
    }

    /** Deletes the segments that a later one replaces whole. */
    public static void deleteReplaced(Path log) throws IOException {
        List<SegmentId> live = listLive(log);
        for (SegmentId segment : listAll(log)) {
            if (!live.contains(segment)) {
                Disk.deleteTree(segment.directory(log));
            }
        }
    }

    public String name() {
        return padded(generation, 8) + "-" + padded(firstSeq, 16);
    }

    public Path directory(Path log) {
        return log.resolve(name());
    }

    /** Returns whether Chronicle's metadata file is there, and so whether the segment can be appended to. */
    public boolean hasMetadata(Path log) {
        return directory(log).resolve(METADATA_FILE).toFile().length() >= 4096;
    }

    public Path file(Path log) {
        return directory(log).resolve(DATA_FILE);
    }

    /**
     * Written by hand because a record's generated {@code equals} is linked at its first call, which would make a short
     * command a tenth slower.
     */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SegmentId id && generation == id.generation && firstSeq == id.firstSeq;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(31 * generation + firstSeq);
    }

    private static String padded(long number, int digits) {
        String text = Long.toString(number);
        return "0".repeat(Math.max(0, digits - text.length())) + text;
    }
}
