package dev.foldlog;

import static dev.foldlog.KafkaHosts.BRIEF;
import static dev.foldlog.KafkaHosts.PATIENT;
import static dev.foldlog.KafkaHosts.assertAgree;
import static dev.foldlog.KafkaHosts.catchUp;
import static dev.foldlog.KafkaHosts.localAnchor;
import static dev.foldlog.KafkaHosts.numbers;
import static dev.foldlog.KafkaHosts.put;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.error.StoreIoException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What may hold a host up for a while, but must never stop it. */
class KafkaDisturbanceTest {
    private KafkaHosts hosts;
    private Path host;
    private Path other;

    @BeforeEach
    void joinTwoHosts(@TempDir Path directory) throws Exception {
        hosts = new KafkaHosts(KafkaRig.shared(), directory);
        host = hosts.join();
        put(host, "both");
        other = hosts.join();
    }

    @Test
    void junkAndTransactionsOfAnotherProducerAreSkippedEvenAtTheEndOfTheTopic() throws Exception {
        try (Store store = Store.open(host, PATIENT);
                KafkaProducer<byte[], byte[]> plain = producer(Map.of());
                KafkaProducer<byte[], byte[]> transactional = producer(Map.of("transactional.id", hosts.topic))) {
            plain.send(new ProducerRecord<>(hosts.topic, null)).get();
            for (String junk : List.of("", "C", "E0123456789abcdef", "{\"op\":\"put\"}")) {
                plain.send(new ProducerRecord<>(hosts.topic, junk.getBytes(UTF_8)))
                        .get();
            }
            assertThat(numbers(store).size()).isEqualTo(1);

            transactional.initTransactions();
            for (String end : List.of("committed", "aborted")) {
                transactional.beginTransaction();
                transactional
                        .send(new ProducerRecord<>(hosts.topic, end.getBytes(UTF_8)))
                        .get();
                numbers(store).put("amid the " + end, 1);
                if (end.equals("committed")) {
                    transactional.commitTransaction();
                } else {
                    transactional.abortTransaction();
                }
                assertThat(numbers(store).get("amid the " + end)).hasValue(1);
                assertAgree(host, other);
            }
            assertThat(store.status().topic().orElseThrow().lag()).isZero();
        }
        Path late = hosts.join();
        put(late, "after");
        assertThat(assertAgree(host, other, late).propertyNames())
                .containsExactly("both", "amid the committed", "amid the aborted", "after");
    }

    @Test
    void aLockTimeoutOnlyPausesAHost() throws Exception {
        Path lock = Stores.directory(host).appendLock();
        try (Store store = Store.open(host, Stores.QUIET.timeout(Duration.ofSeconds(2)))) {
            Subscription subscription = store.subscribe(HistoryQuery.all(), change -> {});
            Stores.await("the lock is free", () -> !Files.exists(lock));
            Files.writeString(
                    lock, ProcessHandle.current().parent().orElseThrow().pid() + "\n", StandardOpenOption.CREATE_NEW);
            put(other, "b1");
            // Two reads outlast the timeout of the thread that applies the topic.
            for (int read = 0; read < 2; read++) {
                assertThatThrownBy(store::snapshot).isInstanceOfAny(LockTimeoutException.class, StoreIoException.class);
            }

            Files.delete(lock);

            assertThat(numbers(store).get("b1")).hasValue(1);
            numbers(store).put("a1", 1);
            assertThat(subscription.ended()).isNotDone();
        }
        assertThat(assertAgree(host, other).propertyNames()).containsExactly("both", "b1", "a1");
    }

    @Test
    void aFullDiskOnlyPausesAHost() throws Exception {
        KafkaFillableDisk disk = new KafkaFillableDisk();
        try (Store store = Store.open(host, disk.under(BRIEF));
                Store healthy = Store.open(other, PATIENT)) {
            disk.full = true;
            for (String key : List.of("b1", "b2", "b3")) {
                healthy.collection("", String.class).put(key, "x".repeat(1 << 20));
            }
            assertThatThrownBy(store::snapshot)
                    .isInstanceOf(StoreIoException.class)
                    .hasMessageContaining("No space left on device");

            disk.full = false;

            assertThat(numbers(store).size()).isEqualTo(4);
            numbers(store).put("a1", 1);
        }
        assertThat(assertAgree(host, other).propertyNames()).containsExactly("both", "b1", "b2", "b3", "a1");
    }

    @Test
    void aStatusCountsTheMessagesThatAHostLacksAndDoesNotFetchThem() throws Exception {
        String anchor = localAnchor(host);
        put(other, "b1", "b2", "b3");
        Instant start = Instant.now().minusSeconds(1);

        // Any other handle applies the topic in the background from the moment that it opens.
        try (Store store = Store.openReadOnly(host, PATIENT.localReads())) {
            Status.Topic topic = store.status().topic().orElseThrow();

            assertThat(topic.name()).isEqualTo(hosts.topic);
            assertThat(topic.bootstrap()).isEqualTo(hosts.rig.brokers.bootstrap());
            assertThat(topic.lag()).isEqualTo(3);
            assertThat(topic.lastContact().orElseThrow()).isBetween(start, Instant.now());
            assertThat(topic.problem()).isEmpty();
            assertThat(localAnchor(host)).isEqualTo(anchor);

            catchUp(host);
            assertThat(store.status().topic().orElseThrow().lag()).isZero();

            hosts.rig.delete(hosts.topic);
            assertThat(store.status().topic().orElseThrow().problem()).isPresent();
        }
    }

    @Test
    void theStatusOfAnOpenHandleDoesNotWaitForACluster() throws Exception {
        try (Store store = Store.open(host, PATIENT)) {
            long seq = numbers(store).put("a1", 1);

            hosts.rig.whileStopped(
                    hosts.topic,
                    () -> assertThat(CompletableFuture.supplyAsync(store::status))
                            .succeedsWithin(Duration.ofSeconds(5))
                            .extracting(Status::head)
                            .isEqualTo(seq));
        }
    }

    private KafkaProducer<byte[], byte[]> producer(Map<String, String> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", hosts.rig.brokers.bootstrap());
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }
}
