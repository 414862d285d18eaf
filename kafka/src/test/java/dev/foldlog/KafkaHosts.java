package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.DamagedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import tools.jackson.databind.JsonNode;

/** The hosts of one store, each a directory, and the checks that the tests of its disasters share. */
final class KafkaHosts {
    /** For calls that should get through, even on a busy machine. */
    static final StoreOptions PATIENT = Stores.QUIET.timeout(Duration.ofSeconds(20));

    /** For calls that may have to wait their timeout out. */
    static final StoreOptions BRIEF = Stores.QUIET.timeout(Duration.ofSeconds(4));

    final KafkaRig rig;
    final String topic = KafkaRig.newName();
    private final Path directory;

    KafkaHosts(KafkaRig rig, Path directory) {
        this.rig = rig;
        this.directory = directory;
    }

    /** Returns the file of a new host, on which there is nothing yet. */
    Path emptyPlace() throws IOException {
        return Files.createTempDirectory(directory, "host").resolve("db.json");
    }

    /** Returns the file of a new host on the topic. The first one starts the store. */
    Path join() throws IOException {
        return init(emptyPlace(), topic);
    }

    /** Does what {@code init --kafka} does. */
    Path init(Path file, String topicName) {
        try (Store store = Store.open(file, on(topicName))) {
            store.publish();
        }
        return file;
    }

    StoreOptions on(String topicName) {
        return PATIENT.kafka(rig.brokers.bootstrap(), topicName, null);
    }

    static Records<Integer> numbers(Store store) {
        return store.collection("", Integer.class);
    }

    /** Sets each key to 1, in a transaction of its own, and returns the last seq. */
    static long put(Path file, String... keys) {
        try (Store store = Store.open(file, PATIENT)) {
            long seq = 0;
            for (String key : keys) {
                seq = numbers(store).put(key, 1);
            }
            return seq;
        }
    }

    /** Catches a host up with the topic, brings its file up to date, and returns its verified anchor. */
    static String catchUp(Path file) {
        try (Store store = Store.open(file, PATIENT)) {
            store.snapshot();
            store.publish();
            return store.verify().anchor();
        }
    }

    static String localAnchor(Path file) {
        try (Store store = Store.openReadOnly(file, PATIENT.localReads())) {
            return store.anchor();
        }
    }

    /** Checks that the hosts come to one anchor and the same bytes, and returns their document. */
    static JsonNode assertAgree(Path... files) throws IOException {
        String anchor = catchUp(files[0]);
        for (Path other : List.of(files).subList(1, files.length)) {
            assertThat(catchUp(other)).as("the anchor of %s", other).isEqualTo(anchor);
            assertThat(other).hasSameBinaryContentAs(files[0]);
        }
        return Stores.read(files[0]);
    }

    /** Checks that a host that starts can neither read nor write, says why, and leaves its copy as it is. */
    static void assertStopped(Path file, String... words) throws IOException {
        String anchor = localAnchor(file);
        byte[] bytes = Files.readAllBytes(file);
        assertDamaged(
                () -> {
                    try (Store store = Store.openReadOnly(file, BRIEF)) {
                        store.snapshot();
                    }
                },
                words);
        assertDamaged(
                () -> {
                    try (Store store = Store.open(file, BRIEF)) {
                        numbers(store).put("stale", 1);
                    }
                },
                words);
        assertThat(localAnchor(file)).isEqualTo(anchor);
        assertThat(file).hasBinaryContent(bytes);
    }

    static void assertDamaged(ThrowingCallable call, String... words) {
        assertThatThrownBy(call).isInstanceOf(DamagedException.class).hasMessageContainingAll(words);
    }
}
