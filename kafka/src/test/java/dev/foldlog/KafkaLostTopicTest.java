package dev.foldlog;

import static dev.foldlog.KafkaHosts.BRIEF;
import static dev.foldlog.KafkaHosts.PATIENT;
import static dev.foldlog.KafkaHosts.assertAgree;
import static dev.foldlog.KafkaHosts.assertDamaged;
import static dev.foldlog.KafkaHosts.assertStopped;
import static dev.foldlog.KafkaHosts.localAnchor;
import static dev.foldlog.KafkaHosts.numbers;
import static dev.foldlog.KafkaHosts.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.FoldlogException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A topic is deleted, or made again for another store. */
class KafkaLostTopicTest {
    private static final String[] THE_WAY_BACK = {"foldlog init", "--kafka"};

    private KafkaHosts hosts;
    private Path ahead;
    private Path behind;

    @BeforeEach
    void letOneHostFallBehind(@TempDir Path directory) throws Exception {
        hosts = new KafkaHosts(KafkaRig.shared(), directory);
        ahead = hosts.join();
        put(ahead, "both");
        behind = hosts.join();
        put(ahead, "a1", "a2");
    }

    @Test
    void aDeletedTopicStopsAnOpenHandleWithItsSubscriptionAndItsWaitingClaim() throws Exception {
        String anchor = localAnchor(ahead);
        try (Store store = Store.open(ahead, BRIEF)) {
            Subscription subscription = store.subscribe(HistoryQuery.all(), change -> {});
            CompletableFuture<List<Claimed<Integer>>> claim = CompletableFuture.supplyAsync(
                    () -> store.queue("jobs", Integer.class).claim(1, Duration.ofMinutes(1), Duration.ofMinutes(2)),
                    task -> new Thread(task).start());

            hosts.rig.delete(hosts.topic);

            for (CompletableFuture<?> waiting : List.of(subscription.ended(), claim)) {
                assertThat(waiting)
                        .failsWithin(Duration.ofSeconds(30))
                        .withThrowableThat()
                        .withCauseInstanceOf(DamagedException.class);
            }
            assertDamaged(store::snapshot, THE_WAY_BACK);
        }
        assertThat(localAnchor(ahead)).isEqualTo(anchor);
    }

    @Test
    void aWriteToADeletedTopicIsNotOneOfUnknownOutcomeAndMakesNoTopic() throws Exception {
        try (Store store = Store.open(ahead, BRIEF)) {
            numbers(store).put("a3", 1);
            hosts.rig.delete(hosts.topic);
            assertDamaged(() -> numbers(store).put("stale", 1), THE_WAY_BACK);
        }
        assertStopped(behind, THE_WAY_BACK);
        assertThat(hosts.rig.exists(hosts.topic)).isFalse();
    }

    @Test
    void anotherStoresTopicStopsOpenPausedAndStartingHostsAndTakesNoneOfTheirWrites() throws Exception {
        Path paused = hosts.join();
        String anchor = localAnchor(ahead);
        Path stranger;
        try (Store open = Store.open(ahead, BRIEF);
                KafkaPuppet puppet = new KafkaPuppet(paused)) {
            puppet.pause();
            hosts.rig.delete(hosts.topic);
            stranger = hosts.join();
            put(stranger, "s1", "s2", "s3", "s4", "s5");

            assertThat(puppet.resumeAndPut("stale")).startsWith("6 ").contains(THE_WAY_BACK);
            assertDamaged(() -> numbers(open).put("stale", 1), THE_WAY_BACK);
            assertDamaged(open::snapshot, THE_WAY_BACK);
        }
        assertStopped(behind, THE_WAY_BACK);
        assertThatThrownBy(() -> hosts.init(ahead, hosts.topic)).isInstanceOf(FoldlogException.class);
        assertThat(List.of(localAnchor(ahead), localAnchor(paused))).containsOnly(anchor);

        put(stranger, "s6");
        assertThat(assertAgree(stranger, hosts.join()).propertyNames())
                .containsExactly("s1", "s2", "s3", "s4", "s5", "s6");

        String next = KafkaRig.newName();
        assertThat(assertAgree(hosts.init(ahead, next), hosts.init(behind, next))
                        .propertyNames())
                .containsExactly("both", "a1", "a2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLaggingHostMaySeedAndAnotherBringsBackWhatOnlyItHas(boolean writesMeanwhile) throws Exception {
        hosts.rig.delete(hosts.topic);
        String next = KafkaRig.newName();

        hosts.init(behind, next);
        if (writesMeanwhile) {
            put(behind, "b1");
        }
        hosts.init(ahead, next);
        put(ahead, "after");

        assertThat(String.join(
                        " ",
                        assertAgree(ahead, behind, hosts.init(hosts.emptyPlace(), next))
                                .propertyNames()))
                .isEqualTo(writesMeanwhile ? "both b1 a1 a2 after" : "both a1 a2 after");
    }

    @Test
    void anEmptyTopicOfTheSameNameStopsHostsUntilEachIsPutOnIt() throws Exception {
        String anchor = localAnchor(ahead);
        hosts.rig.delete(hosts.topic);
        hosts.rig.create(hosts.topic, Map.of());
        assertStopped(ahead, THE_WAY_BACK);

        hosts.init(ahead, hosts.topic);
        hosts.init(behind, hosts.topic);
        put(behind, "after");

        assertThat(assertAgree(ahead, behind).propertyNames()).containsExactly("both", "a1", "a2", "after");
        try (Store store = Store.openReadOnly(behind, PATIENT)) {
            store.verify(anchor);
        }
    }

    @Test
    void aHostLeavesALostTopicWithoutForce() throws Exception {
        hosts.rig.delete(hosts.topic);

        Maintenance.leaveKafka(ahead, BRIEF, false);

        put(ahead, "alone");
        assertThat(Stores.read(ahead).propertyNames()).containsExactly("both", "a1", "a2", "alone");
    }
}
