package dev.foldlog.internal.log.frame;

import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.EventReader;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** A Bloom filter of the keys in one block, with all the bits of a key in one 64-bit word. */
public final class KeyFilter {
    private static final int KEYS_PER_WORD = 4;

    private KeyFilter() {}

    /** Returns the hash to search for. Every change of the layout counts as the key {@code $layout}. */
    public static long hash(String key) {
        return spread(key.hashCode());
    }

    private static long spread(int hashCode) {
        long hash = (hashCode + 1L) * 0x9e3779b97f4a7c15L;
        return (hash ^ hash >>> 32) * 0xbf58476d1ce4e5b9L;
    }

    public static void collect(Frame frame, LongConsumer hashes) {
        EventReader events = new EventReader();
        frame.forEachBody((seq, timeMillis, from, to) -> collect(events.start(frame.array(), from, to), hashes));
    }

    /** Returns whether one of the events that are left has one of these hashes, which are sorted. */
    public static boolean anyOf(EventReader events, long[] sortedHashes) {
        boolean[] found = {false};
        collect(events, hash -> found[0] |= Arrays.binarySearch(sortedHashes, hash) >= 0);
        return found[0];
    }

    private static void collect(EventReader events, LongConsumer hashes) {
        while (events.next()) {
            hashes.accept(spread(events.keyHashCode()));
            if (events.collection().equals(Event.LAYOUT)) {
                hashes.accept(hash(Event.LAYOUT));
            }
        }
    }

    public static long[] of(long[] hashes) {
        long[] words = new long[hashes.length / KEYS_PER_WORD + 1];
        for (long hash : hashes) {
            words[index(hash, words)] |= bits(hash);
        }
        return words;
    }

    public static boolean mayHold(long[] words, long hash) {
        return (words[index(hash, words)] & bits(hash)) == bits(hash);
    }

    private static int index(long hash, long[] words) {
        return (int) ((hash >>> 40) * words.length / (1 << 24));
    }

    private static long bits(long hash) {
        long bits = 0;
        for (int shift = 4; shift < 40; shift += 6) {
            bits |= 1L << ((hash >>> shift) & 63);
        }
        return bits;
    }
}
