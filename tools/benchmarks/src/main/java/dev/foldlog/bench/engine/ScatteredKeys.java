package dev.foldlog.bench.engine;

import java.util.BitSet;
import java.util.SplittableRandom;

/** Draws keys at random from a fixed number of them. No key comes twice within one batch. */
public final class ScatteredKeys {
    private final SplittableRandom random = new SplittableRandom(1);
    private final BitSet used = new BitSet();
    private final int count;
    private long drawn;

    /** {@code count} is a multiple of {@link Engine#BATCH}. */
    public ScatteredKeys(int count) {
        this.count = count;
    }

    public String next() {
        // Each place in a batch draws from keys of its own, which lie all over the range.
        int index = random.nextInt(count / Engine.BATCH) * Engine.BATCH + (int) (drawn++ * 7 % Engine.BATCH);
        used.set(index);
        return Mails.key(0, index);
    }

    /** Returns how many different keys have been drawn. */
    public long used() {
        return used.cardinality();
    }
}
