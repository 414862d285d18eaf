package dev.foldlog.internal.log.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.limits.Limits;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and digests transactions, outside the lock. A "string" or "sized" field is a varint length, then bytes.
 *
 * <pre>
 * body   = sized(origin) event*
 * event  = kind:u8 op:string sized(sealed)
 * sealed = salt:16 collection:string key:string value
 * </pre>
 *
 * An erased event has bit 7 of its kind set, and the SHA-256 of {@code sealed} in place of it. A new {@code sealed} may
 * follow that digest, if only part of the value was erased.
 */
public final class TransactionEncoder {
    static final int SALT_BYTES = 16;
    static final int ERASED = 0x80;
    private static final int SCRATCH_BYTES = 8 << 10;

    private static final ThreadLocal<TransactionEncoder> PER_THREAD = ThreadLocal.withInitial(TransactionEncoder::new);

    private final ByteSink scratch = new ByteSink(SCRATCH_BYTES);
    private final Salts salts = new Salts();
    private final Chain chain = new Chain();
    private @Nullable Origin lastOrigin;
    private byte[] lastOriginBytes = {};

    private TransactionEncoder() {}

    public static EncodedTransaction encode(Origin origin, List<Event> events) {
        return PER_THREAD.get().encodeHere(origin, events);
    }

    @SuppressWarnings("ReferenceEquality") // A cache: a miss only costs time.
    private EncodedTransaction encodeHere(Origin origin, List<Event> events) {
        if (origin != lastOrigin) {
            lastOrigin = origin;
            lastOriginBytes = origin.encode();
        }
        long weight = lastOriginBytes.length + 2L;
        for (Event event : events) {
            weight += event.weight();
        }
        Limits.checkTransaction(weight);
        scratch.truncate(0);
        ByteSink out = (weight < SCRATCH_BYTES ? scratch : new ByteSink((int) weight)).putSized(lastOriginBytes);
        boolean changesLayout = false;
        for (Event event : events) {
            seal(event, out.put(event.kind().code).putString(OpField.of(event)));
            changesLayout |= event.collection().equals(Event.LAYOUT);
        }
        byte[] body = out.copy();
        return new EncodedTransaction(body, chain.summarize(body, 0, body.length), changesLayout);
    }

    /** Returns {@code sealed} for an event, with a new salt. */
    public static byte[] sealed(Event event) {
        ByteSink out = new ByteSink(event.weight());
        PER_THREAD.get().seal(event, out);
        ByteSource in = new ByteSource(out.array());
        return in.readBytes(in.readVarint());
    }

    /**
     * Returns a body in which some events are erased, with the same summary.
     *
     * @param replacements by the event's index: what takes the place of {@code sealed}, which may be nothing
     */
    public static byte[] erase(byte[] bytes, int from, int to, Map<Integer, byte[]> replacements) {
        ByteSource in = new ByteSource(bytes, from, to);
        in.skip(in.readVarint());
        ByteSink out = new ByteSink(to - from).put(bytes, from, in.position());
        for (int index = 0; in.hasMore(); index++) {
            int start = in.position();
            int kind = in.readByte();
            String op = in.readString();
            byte[] sealed = in.readBytes(in.readVarint());
            byte[] replacement = replacements.get(index);
            if (replacement == null) {
                out.put(bytes, start, in.position());
            } else {
                out.put(kind | ERASED).putString(op).putVarint(Digests.SHA256_BYTES + replacement.length);
                out.put((kind & ERASED) != 0 ? sealed : Digests.sha256().digest(sealed), 0, Digests.SHA256_BYTES)
                        .put(replacement);
            }
        }
        return out.finish();
    }

    private void seal(Event event, ByteSink out) {
        byte[] collection = event.collection().getBytes(UTF_8);
        byte[] key = event.key().getBytes(UTF_8);
        out.putVarint(SALT_BYTES
                + ByteSink.varintBytes(collection.length)
                + collection.length
                + ByteSink.varintBytes(key.length)
                + key.length
                + event.value().length);
        salts.writeNext(out);
        out.putSized(collection).putSized(key).put(event.value());
    }
}
