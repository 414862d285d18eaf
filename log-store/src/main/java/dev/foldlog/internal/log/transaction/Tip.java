package dev.foldlog.internal.log.transaction;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Where a log ends: all that is needed to append to it.
 *
 * @param layoutSeq the last transaction that changed the layout
 * @param hash the chain's value after {@code seq}
 * @param topicOffset the next message to apply from a cluster's topic, or 0 after a local write; the chain does not
 *     cover it
 */
public record Tip(long seq, long timeMillis, long layoutSeq, byte[] hash, long topicOffset) {
    public static final int BYTES = 4 * Long.BYTES + Digests.SHA256_BYTES;
    public static final Tip EMPTY = new Tip(0, 0, 0, new byte[Digests.SHA256_BYTES], 0);

    public static Tip read(ByteSource in) {
        return new Tip(in.readLong(), in.readLong(), in.readLong(), in.readBytes(Digests.SHA256_BYTES), in.readLong());
    }

    public ByteSink writeTo(ByteSink out) {
        return out.putLong(seq).putLong(timeMillis).putLong(layoutSeq).put(hash).putLong(topicOffset);
    }

    /** Returns whether both end the same history. */
    public boolean sameAs(Tip other) {
        return seq == other.seq && Arrays.equals(hash, other.hash);
    }

    public String anchor() {
        return seq + ":" + HexFormat.of().formatHex(hash);
    }
}
