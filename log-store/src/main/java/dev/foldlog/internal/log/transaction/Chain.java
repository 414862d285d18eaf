package dev.foldlog.internal.log.transaction;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import java.security.MessageDigest;

/**
 * The hash chain. It covers a digest of each event's salted collection, key and value rather than their bytes, so that
 * one event can be erased while all others still verify. Not thread-safe.
 *
 * <pre>
 * hash(seq) = SHA-256(hash(seq - 1) seq:i64 time:i64 summary)
 * summary   = sized(origin) (kind:u8 op:string SHA-256(sealed))*
 * </pre>
 */
public final class Chain {
    private static final int RETAINED_BYTES = 64 << 10;

    private final MessageDigest sha256 = Digests.sha256();
    private ByteSink scratch = new ByteSink(256);

    private final Listener listener;

    /**
     * Is told of the rare events that a verifier must check further: erased events, and events about the history
     * itself.
     */
    public interface Listener {
        default void erased(int index, byte[] replacement) {}

        default void aboutHistory() {}
    }

    public Chain() {
        this(new Listener() {});
    }

    public Chain(Listener listener) {
        this.listener = listener;
    }

    public byte[] link(byte[] previous, long seq, long timeMillis, byte[] summary) {
        scratch.truncate(0);
        scratch.put(previous).putLong(seq).putLong(timeMillis);
        sha256.update(scratch.array(), 0, scratch.size());
        return sha256.digest(summary);
    }

    /** Returns the tip after the transaction whose body lies between {@code from} and {@code to}. */
    public Tip after(Tip before, long seq, long timeMillis, byte[] bytes, int from, int to) {
        byte[] hash = link(before.hash(), seq, timeMillis, summarize(bytes, from, to));
        return new Tip(seq, timeMillis, before.layoutSeq(), hash, 0);
    }

    /** Returns the summary of the body that lies between {@code from} and {@code to}. */
    public byte[] summarize(byte[] bytes, int from, int to) {
        ByteSource in = new ByteSource(bytes, from, to);
        in.skip(in.readVarint());
        if (scratch.array().length > RETAINED_BYTES) {
            scratch = new ByteSink(256);
        }
        ByteSink summary = scratch;
        summary.truncate(0);
        summary.put(bytes, from, in.position());
        for (int index = 0; in.hasMore(); index++) {
            int kind = in.readByte();
            int opField = in.position();
            in.skip(in.readVarint());
            summary.put(kind & ~TransactionEncoder.ERASED).put(bytes, opField, in.position());
            int length = in.readVarint();
            int sealed = in.skip(length);
            if ((kind & TransactionEncoder.ERASED) != 0) {
                summary.put(bytes, sealed, sealed + Digests.SHA256_BYTES);
                ByteSource replacement = new ByteSource(bytes, sealed + Digests.SHA256_BYTES, in.position());
                listener.erased(index, replacement.readBytes(length - Digests.SHA256_BYTES));
            } else {
                sha256.update(bytes, sealed, length);
                summary.put(sha256.digest());
                if (kind > Event.Kind.DELETE.code) {
                    listener.aboutHistory();
                }
            }
        }
        return summary.copy();
    }
}
