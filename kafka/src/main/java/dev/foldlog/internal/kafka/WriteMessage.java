package dev.foldlog.internal.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.log.frame.FrameBuilder;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.requests.RequestIds;
import dev.foldlog.internal.projector.state.View;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message that proposes transactions, with the versions that its writer read to decide them. Every host accepts all
 * of the transactions if those versions are still current when it applies the message, and otherwise rejects all of
 * them.
 *
 * <pre>
 * write  = 'M' time:i64 layout-seq:i64 exact-seq:i64 count:varint read* (changes-layout:u8 sized(body))*
 * read   = collection:string (0 | 1 key:string) version:i64
 * </pre>
 *
 * @param exactSeq the seq that the transactions must directly follow, or 0 if they may follow any
 * @param reads the version that was read of each record; for a read without a key, the seq of the collection's last
 *     change
 */
record WriteMessage(
        long timeMillis,
        long layoutSeq,
        long exactSeq,
        Map<StateRead, Long> reads,
        List<EncodedTransaction> transactions) {
    static final byte KIND = 'M';

    /**
     * A flag in the form of a read that always holds. It says that the message's time may be earlier than the log's
     * last time. Messages of format 1 lack it, and must be dated by the old rule that time never runs backwards.
     * Otherwise a host that replays them would compute a different hash chain.
     */
    static final StateRead OWN_CLOCK = new StateRead("$clock", null);

    record StateRead(String collection, @Nullable String key) {
        long version(View view) {
            Entry entry = key == null ? null : view.get(collection, key);
            return key == null ? view.changedAt(collection) : entry == null ? 0 : entry.version();
        }
    }

    /** Returns the date of the transactions, if they follow one dated {@code lastMillis}. */
    long timeAfter(long lastMillis) {
        return reads.containsKey(OWN_CLOCK)
                ? FrameBuilder.timeAfter(lastMillis, timeMillis)
                : Math.max(lastMillis, timeMillis);
    }

    boolean dependsOnState() {
        return reads.size() > (reads.containsKey(OWN_CLOCK) ? 1 : 0);
    }

    byte[] encode() {
        ByteSink out = new ByteSink(64
                + transactions.stream()
                        .mapToInt(transaction -> transaction.body().length + 6)
                        .sum());
        out.put(KIND).putLong(timeMillis).putLong(layoutSeq).putLong(exactSeq).putVarint(reads.size());
        reads.forEach((read, version) -> (read.key == null
                        ? out.putString(read.collection).put(0)
                        : out.putString(read.collection).put(1).putString(read.key))
                .putLong(version));
        transactions.forEach(
                transaction -> out.put(transaction.changesLayout() ? 1 : 0).putSized(transaction.body()));
        return out.finish();
    }

    /** Returns null for a message of another kind, or a malformed one. Every host skips such a message. */
    static @Nullable WriteMessage decode(byte @Nullable [] message, Chain chain) {
        try {
            ByteSource in = new ByteSource(requireNonNullElse(message, new byte[0]));
            if (in.readByte() != KIND) {
                return null;
            }
            WriteMessage write =
                    new WriteMessage(in.readLong(), in.readLong(), in.readLong(), new HashMap<>(), new ArrayList<>());
            for (int left = in.readVarint(); left > 0; left--) {
                write.reads.put(
                        new StateRead(in.readString(), in.readByte() == 0 ? null : in.readString()), in.readLong());
            }
            while (in.hasMore()) {
                boolean changesLayout = in.readByte() != 0;
                byte[] body = in.readBytes(in.readVarint());
                write.transactions.add(
                        new EncodedTransaction(body, chain.summarize(body, 0, body.length), changesLayout));
            }
            return write;
        } catch (IndexOutOfBoundsException e) {
            return null;
        }
    }

    /**
     * Returns whether everything that the writer read is unchanged, which is the rule by which every host accepts a
     * message. A read of an expired request id never holds, because only some hosts may have dropped that id in a
     * checkpoint, and all hosts must reach the same verdict.
     */
    boolean readsHold(View head, long nowMillis) {
        return reads.entrySet().stream()
                .allMatch(read -> !RequestIds.expired(read.getKey().collection, nowMillis)
                        && read.getKey().version(head) == read.getValue());
    }
}
