package dev.foldlog.internal.projector.adopt;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.SourceText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/** Finds the items of a container that share a key. It keeps only a hash and an offset, 8 bytes, for each item. */
public final class DuplicateFinder {
    private long[] hashesAndOffsets = new long[16];
    private int count;

    public void add(String key, int offset) {
        if (count == hashesAndOffsets.length) {
            hashesAndOffsets = Arrays.copyOf(hashesAndOffsets, 2 * count);
        }
        hashesAndOffsets[count++] = (long) key.hashCode() << 32 | offset;
    }

    /** Returns, for each key that several items have, the offsets of those items. All is in the order of the file. */
    public List<List<Integer>> groups(IntFunction<String> keyAt) {
        Arrays.sort(hashesAndOffsets, 0, count);
        List<List<Integer>> groups = new ArrayList<>();
        for (int first = 0, next = 1; first < count; first = next++) {
            while (next < count && hashesAndOffsets[next] >> 32 == hashesAndOffsets[first] >> 32) {
                next++;
            }
            if (next - first > 1) {
                Map<String, List<Integer>> byKey = new HashMap<>();
                for (int i = first; i < next; i++) {
                    int offset = (int) hashesAndOffsets[i];
                    byKey.computeIfAbsent(keyAt.apply(offset), key -> new ArrayList<>())
                            .add(offset);
                }
                byKey.values().stream().filter(offsets -> offsets.size() > 1).forEach(groups::add);
            }
        }
        groups.sort(Comparator.comparing(offsets -> offsets.get(0)));
        return groups;
    }

    /** Returns the offsets of the duplicates to leave out, or refuses the text if {@code winner} says so. */
    Set<Integer> losers(String source, byte[] text, IntFunction<String> keyAt, AdoptOptions.Duplicates winner) {
        List<List<Integer>> groups = groups(keyAt);
        if (!groups.isEmpty() && winner == AdoptOptions.Duplicates.REFUSE) {
            throw refusal(source, keyAt.apply(groups.get(0).get(0)), text, groups);
        }
        Set<Integer> losers = new HashSet<>();
        for (List<Integer> offsets : groups) {
            losers.addAll(
                    winner == AdoptOptions.Duplicates.FIRST
                            ? offsets.subList(1, offsets.size())
                            : offsets.subList(0, offsets.size() - 1));
        }
        return losers;
    }

    private InvalidInputException refusal(String source, String key, byte[] text, List<List<Integer>> groups) {
        List<Integer> offsets = groups.get(0);
        int dropped = groups.stream().mapToInt(group -> group.size() - 1).sum();
        return new InvalidInputException(source + " has the key " + JsonText.quoted(key) + " twice, on line "
                + SourceText.line(text, offsets.get(0)) + " and line " + SourceText.line(text, offsets.get(1))
                + "; remove one, or choose with " + Advice.DUPLICATES + ", which drops " + dropped + " of the " + count
                + " records");
    }
}
