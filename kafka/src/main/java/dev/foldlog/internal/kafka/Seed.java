package dev.foldlog.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.settings.TopicAddress;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.compactor.audit.Anchor;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.jspecify.annotations.Nullable;

/**
 * The first messages of a topic. They hold a backup of the store that moved onto the topic, so that its history and
 * anchors come along. Each host that finds the topic empty sends a claim. The host whose claim gets offset 0 sends the
 * backup in parts and then an end message, and all other hosts join.
 *
 * <pre>
 * seed = ('C' id:16) ('P' id:16 bytes)* ('E' id:16 anchor)
 * </pre>
 */
final class Seed {
    private static final int ID_BYTES = 16;

    /** A seed that has been read, and the offset after it. */
    record Fetched(Anchor anchor, long nextOffset) {
        /** Returns the membership of a host that starts from this seed. */
        Membership membership(TopicAddress address, String topicId, int mostMessageBytes) {
            return new Membership(address, topicId, nextOffset, anchor.seq(), mostMessageBytes);
        }
    }

    private final TopicClient topic;
    private final byte[] id = new byte[ID_BYTES];

    Seed(TopicClient topic) {
        this.topic = topic;
        new SecureRandom().nextBytes(id);
    }

    /** Sends a claim if the topic is empty, and returns whether it became the topic's first message. */
    boolean claim(KafkaProducer<byte[], byte[]> producer) {
        return topic.end() == 0 && send(producer, 'C', new byte[0]) == 0;
    }

    /** Sends the backup and the end message, and returns the offset after them. */
    long send(KafkaProducer<byte[], byte[]> producer, Path backup, Tip tip, int partBytes) throws IOException {
        try (InputStream in = Files.newInputStream(backup)) {
            for (byte[] part = in.readNBytes(partBytes); part.length > 0; part = in.readNBytes(partBytes)) {
                send(producer, 'P', part);
            }
        }
        return send(producer, 'E', tip.anchor().getBytes(UTF_8)) + 1;
    }

    /** Returns the anchor that a seed's last message gives, or null for any other message. */
    static @Nullable String anchorIn(ConsumerRecord<byte[], byte[]> record) {
        byte[] message = requireNonNullElse(record.value(), new byte[0]);
        return message.length > 1 + ID_BYTES && message[0] == 'E'
                ? new String(message, 1 + ID_BYTES, message.length - 1 - ID_BYTES, UTF_8)
                : null;
    }

    static Fetched fetch(TopicClient topic, Path file) throws IOException {
        byte[] claimed = null;
        try (KafkaConsumer<byte[], byte[]> consumer = topic.consumer();
                OutputStream backup = Files.newOutputStream(file)) {
            consumer.seek(topic.partition, 0);
            for (long heardNanos = System.nanoTime(); System.nanoTime() - heardNanos < topic.timeout.toNanos(); ) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(200))) {
                    byte[] message = requireNonNullElse(record.value(), new byte[0]);
                    heardNanos = System.nanoTime();
                    if (claimed == null && (message.length != 1 + ID_BYTES || message[0] != 'C')) {
                        throw new InvalidInputException(
                                "the topic " + topic.name() + " holds something other than a store; name a new one");
                    }
                    claimed = claimed != null ? claimed : message;
                    if (message.length > ID_BYTES
                            && Arrays.equals(message, 1, 1 + ID_BYTES, claimed, 1, 1 + ID_BYTES)) {
                        String anchor = anchorIn(record);
                        if (anchor != null) {
                            return new Fetched(Anchor.parse(anchor), record.offset() + 1);
                        }
                        backup.write(message, 1 + ID_BYTES, message.length - 1 - ID_BYTES);
                    }
                }
            }
        } catch (InvalidOffsetException e) {
            throw topic.lost("its start is gone");
        }
        throw new StoreIoException("the move of a store onto the topic " + topic.name()
                + " has not finished; if it was cut short, name a new topic");
    }

    private long send(KafkaProducer<byte[], byte[]> producer, char kind, byte[] content) {
        ByteSink message =
                new ByteSink(1 + ID_BYTES + content.length).put(kind).put(id).put(content);
        return TopicClient.await(topic.send(producer, message.finish(), null));
    }
}
