package dev.foldlog.internal.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.api.settings.TopicAddress;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The message that closes a topic, and says where the store went. Nothing after it counts.
 *
 * <pre>
 * fence = 'X' topic-id:string bootstrap:string topic:string
 * </pre>
 */
final class Fence {
    private static final byte KIND = 'X';

    private Fence() {}

    static byte[] encode(String topicId, TopicAddress to) {
        return new ByteSink(128)
                .put(KIND)
                .putString(topicId)
                .putString(to.bootstrap())
                .putString(to.topic())
                .finish();
    }

    /** Returns where the store went, or null if this is not the fence of that topic. */
    static @Nullable TopicAddress destination(ConsumerRecord<byte[], byte[]> message, String topicId) {
        try {
            ByteSource in = new ByteSource(requireNonNullElse(message.value(), new byte[0]));
            return in.readByte() == KIND && in.readString().equals(topicId)
                    ? new TopicAddress(in.readString(), in.readString(), null)
                    : null;
        } catch (IndexOutOfBoundsException e) {
            return null;
        }
    }
}
