package dev.foldlog.internal.kafka;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.cluster.Cluster;
import dev.foldlog.internal.disk.Disk;
import dev.foldlog.internal.disk.Replacement;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.JsonValidator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The file {@code cluster}: which topic a store is on. It holds no credentials.
 *
 * @param topicId tells the topic from a later one of its name
 * @param firstOffset of the first message after the seed
 */
record Membership(Cluster.Address address, String topicId, long firstOffset, int mostMessageBytes) {
    static Membership read(StoreDirectory directory) {
        try {
            Json json = Json.of(
                    JsonValidator.record(directory.cluster().toString(), Files.readAllBytes(directory.cluster())));
            Json config = json.get("config");
            return new Membership(
                    new Cluster.Address(
                            json.require("bootstrap").text(),
                            json.require("topic").text(),
                            config == null ? null : Path.of(config.text())),
                    json.require("topicId").text(),
                    json.require("firstOffset").longValue(),
                    (int) json.require("mostMessageBytes").longValue());
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.cluster(), e);
        }
    }

    void write(StoreDirectory directory, Disk disk) {
        Json json = Json.object()
                .with("bootstrap", address.bootstrap())
                .with("topic", address.topic())
                .with("topicId", topicId)
                .with("firstOffset", firstOffset)
                .with("mostMessageBytes", mostMessageBytes);
        Optional.ofNullable(address.config())
                .ifPresent(config -> json.with("config", config.toAbsolutePath().toString()));
        Replacement.write(disk, directory.cluster(), directory, true, out -> out.write(json.toBytes()));
    }
}
