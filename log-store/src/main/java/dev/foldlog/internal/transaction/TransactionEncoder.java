package dev.foldlog.internal.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.bytes.ByteSink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and digests transactions, outside the lock. A "string" or "sized" field is a varint length, then bytes.
 *
 * <pre>
 * body   = sized(origin) event*
 * event  = kind:u8 op:string collection:string sized(sealed)
 * sealed = salt:16 key:string value
 * </pre>
 *
 * An erased event has bit 7 of its kind set, and the SHA-256 of {@code sealed} in place of it.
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
            byte[] key = event.key().getBytes(UTF_8);
            out.put(event.kind().code).putString(event.op()).putString(event.collection());
            out.putVarint(SALT_BYTES + ByteSink.varintBytes(key.length) + key.length + event.value().length);
            salts.writeNext(out);
            out.putSized(key).put(event.value());
            changesLayout |= event.collection().equals(Event.LAYOUT);
        }
        byte[] body = out.copy();
        return new EncodedTransaction(body, chain.summarize(body, 0, body.length), changesLayout);
    }
}
