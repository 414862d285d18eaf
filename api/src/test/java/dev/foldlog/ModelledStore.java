package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** A real store beside its {@link Model}, on a clock that the test moves. */
final class ModelledStore implements AutoCloseable {
    static final Duration LEASE = Duration.ofSeconds(30);

    final Path directory;
    final Path file;
    Model model = Model.atAdoption();
    Model backedUp;
    Instant now = Instant.parse("2027-01-02T10:00:00Z");
    int serial;

    private final StoreOptions options = Stores.QUIET
            .noSync()
            .handEdits()
            .segmentBytes(Stores.TINY_SEGMENT_BYTES)
            .clock(new Clock() {
                @Override
                public ZoneId getZone() {
                    return ZoneOffset.UTC;
                }

                @Override
                public Clock withZone(ZoneId zone) {
                    return this;
                }

                @Override
                public Instant instant() {
                    return now;
                }
            });

    private Store store;

    ModelledStore() {
        try {
            directory = Files.createTempDirectory("foldlog-model");
            file = Files.writeString(directory.resolve("db.json"), model.document());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        open(UnaryOperator.identity());
        queue().setAttempts(Model.ATTEMPTS);
    }

    Store real() {
        return store;
    }

    StoreOptions options() {
        return options;
    }

    Records<JsonNode> records(String collection) {
        return store.collection(collection, JsonNode.class);
    }

    WorkQueue<JsonNode> queue() {
        return store.queue("jobs", JsonNode.class);
    }

    void open(UnaryOperator<StoreOptions> change) {
        store = Store.open(file, change.apply(options));
    }

    /** A life is too short for its request ids to expire. */
    void advanceClock() {
        now = now.plus(LEASE).plusSeconds(1);
    }

    void run(ModelTest.Step step, ModelTest.Dice dice) {
        try {
            step.run(this, dice);
            for (String name : Model.COLLECTIONS) {
                assertThat(records(name).list())
                        .as(name)
                        .isEqualTo(List.copyOf(model.records(name).values()));
            }
            Snapshot snapshot = store.snapshot();
            assertThat(compact(snapshot)).isEqualTo(model.document());
            model.past.put(snapshot.seq(), model.document());
            QueueSteps.checkStatus(this);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    /** Searches every byte of the file and of the store's directory. */
    void checkErased(String secret) throws IOException {
        assertThat(Stores.filesHolding(file, secret))
                .as("the files that hold " + secret)
                .isEmpty();
        model.blurredRequests.addAll(model.requests.keySet());
        model.past.clear();
        model.unfollowed.clear();
    }

    void checkHistoryAndFile() throws IOException {
        for (Map.Entry<Long, String> then : model.past.entrySet()) {
            assertThat(compact(store.at(then.getKey()))).isEqualTo(then.getValue());
        }
        store.close();
        assertThat(Stores.read(file).toString()).isEqualTo(model.document());
        store = Store.openReadOnly(file, options);
        store.verify();
        store.rebuild(directory.resolve("rebuilt.json"));
        assertThat(directory.resolve("rebuilt.json")).hasSameBinaryContentAs(file);
    }

    private static String compact(Snapshot snapshot) throws IOException {
        return Stores.JACKSON.readTree(Stores.export(snapshot)).toString();
    }

    @Override
    public void close() throws IOException {
        store.close();
        Disk.deleteTree(directory);
    }
}
