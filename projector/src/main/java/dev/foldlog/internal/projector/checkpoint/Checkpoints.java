package dev.foldlog.internal.projector.checkpoint;

import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.projector.entry.Layer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files in {@code checkpoints/}, named {@code FIRSTSEQ-LASTSEQ}. A chain of them covers the log from its start. */
public final class Checkpoints {
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})-(\\d{1,18})");

    private record Range(Path file, long firstSeq, long lastSeq) {}

    private Checkpoints() {}

    public static Path path(StoreDirectory directory, long firstSeq, long lastSeq) {
        return directory.checkpoints().resolve(firstSeq + "-" + lastSeq);
    }

    /** Returns the highest seq that a checkpoint covers. The log was on disk that far when it was written. */
    public static long highestSeq(StoreDirectory directory) throws IOException {
        return list(directory).stream().mapToLong(Range::lastSeq).max().orElse(0);
    }

    public static List<Path> files(StoreDirectory directory) throws IOException {
        return list(directory).stream().map(Range::file).toList();
    }

    /**
     * Returns a chain of checkpoints from seq 1, taking the longest one at each step. It leaves out those that pass
     * {@code ceilingSeq} or are {@code unusable}.
     */
    public static List<Path> chain(StoreDirectory directory, long ceilingSeq, Set<Path> unusable) throws IOException {
        Map<Long, Range> longestFrom = new HashMap<>();
        for (Range range : list(directory)) {
            if (range.lastSeq <= ceilingSeq && range.lastSeq >= range.firstSeq && !unusable.contains(range.file)) {
                longestFrom.merge(range.firstSeq, range, (a, b) -> a.lastSeq > b.lastSeq ? a : b);
            }
        }
        List<Path> chain = new ArrayList<>();
        for (Range next = longestFrom.get(1L); next != null; next = longestFrom.get(next.lastSeq + 1)) {
            chain.add(next.file);
        }
        return chain;
    }

    /** Opens a file of the chain, and checks that it covers what its name says. */
    public static Checkpoint open(StoreDirectory directory, Path file) throws IOException {
        Checkpoint checkpoint = new Checkpoint(file);
        if (!path(directory, checkpoint.firstSeq(), checkpoint.last().seq()).equals(file)) {
            throw new DamagedCheckpointException(file);
        }
        return checkpoint;
    }

    /**
     * Returns the index of the oldest layer that should be merged with all newer ones. A layer is rewritten once the
     * newer layers together are seven times its size. So each record is rewritten only a logarithmic number of times,
     * and the stack stays low.
     */
    public static int mergeFrom(List<? extends Layer> oldestFirst) {
        int from = oldestFirst.size() - 1;
        long newerBytes = 0;
        for (int i = oldestFirst.size() - 1; i >= 0; i--) {
            if (7 * oldestFirst.get(i).sizeBytes() <= newerBytes) {
                from = i;
            }
            newerBytes += oldestFirst.get(i).sizeBytes();
        }
        return from;
    }

    /**
     * Like {@link #mergeFrom}, for layers that start at seq 1. All of them are merged once they hold nearly as many
     * overwritten or deleted entries as records, since every scan has to step over those.
     */
    public static int mergeAllFrom(List<? extends Layer> oldestFirst) {
        long entries = 0;
        long records = 0;
        for (Layer layer : oldestFirst) {
            entries += layer.entryCount();
            for (String collection : layer.collections()) {
                records += layer.growth(collection);
            }
        }
        return entries - records > records * 3 / 4 ? 0 : mergeFrom(oldestFirst);
    }

    private static List<Range> list(StoreDirectory directory) throws IOException {
        List<Range> ranges = new ArrayList<>();
        for (Path file : Disk.list(directory.checkpoints())) {
            Matcher name = NAME.matcher(file.getFileName().toString());
            if (name.matches()) {
                ranges.add(new Range(file, Long.parseLong(name.group(1)), Long.parseLong(name.group(2))));
            }
        }
        return ranges;
    }
}
