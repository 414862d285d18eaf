package dev.foldlog.internal.kafka;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.settings.TopicAddress;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonValidator;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Replacement;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The file {@code cluster}: which topic a store is on. It holds no credentials.
 *
 * @param topicId Kafka's id, which tells the topic from a later one with the same name
 * @param firstOffset the offset of the first message after the seed, or 0 while the store is moving onto the topic
 * @param seedSeq the last seq of the seed, or 0 if format 1 wrote the file
 */
record Membership(TopicAddress address, String topicId, long firstOffset, long seedSeq, int mostMessageBytes) {
    /**
     * Returns the membership of a store whose move onto a topic has begun. {@code topicId} is empty if this host is to
     * seed the topic, and otherwise the id of the topic that it joins.
     */
    static Membership moving(TopicAddress address, String topicId) {
        return new Membership(address, topicId, 0, 0, 0);
    }

    /** Returns null for a local store. */
    static @Nullable Membership read(StoreDirectory directory) {
        try {
            Json json = Json.of(
                    JsonValidator.record(directory.cluster().toString(), Files.readAllBytes(directory.cluster())));
            Json config = json.get("config");
            Json seedSeq = json.get("seedSeq");
            return new Membership(
                    new TopicAddress(
                            json.require("bootstrap").text(),
                            json.require("topic").text(),
                            config == null ? null : Path.of(config.text())),
                    json.require("topicId").text(),
                    json.require("firstOffset").longValue(),
                    seedSeq == null ? 0 : seedSeq.longValue(),
                    (int) json.require("mostMessageBytes").longValue());
        } catch (NoSuchFileException e) {
            return null;
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.cluster(), e);
        }
    }

    /** Like {@link #read}, for a store that must be on its topic. */
    static Membership settled(StoreDirectory directory) {
        Membership membership = read(directory);
        if (membership == null || membership.isMoving()) {
            throw new StoreIoException(
                    directory.file()
                            + " is moving onto a topic; if that was cut short, run `foldlog init --kafka` again with the same topic");
        }
        return membership;
    }

    boolean isMoving() {
        return firstOffset == 0;
    }

    /**
     * Returns the offset of the next message to apply to a log that ends at {@code tip}. An offset in the seed's own
     * frames is ignored, because it belongs to an earlier topic.
     */
    long nextOffset(Tip tip) {
        return tip.seq() <= seedSeq ? firstOffset : Math.max(firstOffset, tip.topicOffset());
    }

    /** Stops a process that was opened before its host left this topic. */
    void requireCurrent(StoreDirectory directory) {
        Membership now = read(directory);
        if (now == null || !now.topicId.equals(topicId) || now.firstOffset != firstOffset) {
            throw new StoreIoException(directory.file() + " has left the topic " + address.topic()
                    + " since it was opened; open it again");
        }
    }

    Membership at(TopicAddress newAddress, int newMostMessageBytes) {
        return new Membership(newAddress, topicId, firstOffset, seedSeq, newMostMessageBytes);
    }

    void write(StoreDirectory directory, Disk disk) {
        Json json = Json.object()
                .with("bootstrap", address.bootstrap())
                .with("topic", address.topic())
                .with("topicId", topicId)
                .with("firstOffset", firstOffset)
                .with("seedSeq", seedSeq)
                .with("mostMessageBytes", mostMessageBytes);
        Optional.ofNullable(address.config())
                .ifPresent(config -> json.with("config", config.toAbsolutePath().toString()));
        Replacement.write(disk, directory.cluster(), directory, true, out -> out.write(json.toBytes()));
    }
}
