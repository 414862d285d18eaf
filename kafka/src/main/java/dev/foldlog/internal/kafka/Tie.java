package dev.foldlog.internal.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * Ties a message to the history that its writer had seen, by naming the last message that added to the writer's copy.
 * That message is tied in the same way, and so on back to the seed. A message is accepted only if the topic still holds
 * the message that it is tied to.
 *
 * <pre>
 * header "foldlog" = topic-id:string offset:i64 fingerprint:i64
 * </pre>
 */
record Tie(String topicId, long offset, long fingerprint) {
    private static final String HEADER = "foldlog";

    /** Stands for a header that does not parse. It matches no topic, so its message is rejected. */
    private static final Tie BROKEN = new Tie("", 0, 0);

    /** Returns null for a message of format 1, which had no ties. */
    static @Nullable Tie of(ConsumerRecord<byte[], byte[]> message) {
        Header header = message.headers().lastHeader(HEADER);
        if (header == null) {
            return null;
        }
        try {
            ByteSource in = new ByteSource(requireNonNullElse(header.value(), new byte[0]));
            return new Tie(in.readString(), in.readLong(), in.readLong());
        } catch (IndexOutOfBoundsException e) {
            return BROKEN;
        }
    }

    /**
     * Identifies one arrival of a message. The leader's epoch is included, because a producer may send the same bytes
     * again after a broker has lost them.
     */
    static long fingerprint(ConsumerRecord<byte[], byte[]> message) {
        return ((long) message.leaderEpoch().orElse(0) << 32) | Integer.toUnsignedLong(checksum(message.value()));
    }

    /** Returns the low half of a fingerprint, which a message's writer can know. */
    static int checksum(byte @Nullable [] message) {
        return message == null ? 0 : Digests.crc(message, 0, message.length);
    }

    Header header() {
        ByteSink value = new ByteSink(48).putString(topicId).putLong(offset).putLong(fingerprint);
        return new RecordHeader(HEADER, value.finish());
    }
}
