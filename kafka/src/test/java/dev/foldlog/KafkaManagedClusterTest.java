package dev.foldlog;

import static dev.foldlog.KafkaHosts.PATIENT;
import static dev.foldlog.KafkaHosts.assertAgree;
import static dev.foldlog.KafkaHosts.assertStopped;
import static dev.foldlog.KafkaHosts.numbers;
import static dev.foldlog.KafkaHosts.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.testing.Brokers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Clusters that someone else runs, with their topics, limits and rights. */
class KafkaManagedClusterTest {
    private static KafkaRig secured;
    private static Path login;

    @TempDir
    Path directory;

    @BeforeAll
    static void startABrokerThatAsksForALogin(@TempDir Path data) throws Exception {
        secured = new KafkaRig(Brokers.withLogins(data), Brokers.login("admin"));
        login = Files.write(
                data.resolve("app.properties"),
                Brokers.login("app").entrySet().stream()
                        .map(setting -> setting.getKey() + "=" + setting.getValue())
                        .toList());
    }

    @AfterAll
    static void stopBroker() {
        secured.close();
    }

    @Test
    void fourRightsOnAReadyMadeTopicAreEnoughToSeedJoinWriteReadAndRepair() throws Exception {
        KafkaHosts hosts = new KafkaHosts(secured, directory);
        StoreOptions asApp = grant(hosts.topic);
        Path first = Files.write(hosts.emptyPlace(), Stores.json("{'seeded':1}"));
        Path second = hosts.emptyPlace();
        Store.open(first, asApp).close();
        Store.open(second, asApp).close();
        put(second, "damage me", "b2");
        Stores.damage(second, "damage me");
        assertThat(Maintenance.repair(second, PATIENT)).isNotEmpty();

        assertThat(assertAgree(first, second).propertyNames()).containsExactly("seeded", "damage me", "b2");
    }

    @Test
    @Tag("soak")
    @EnabledIfSystemProperty(named = "foldlog.soak", matches = "true")
    void fourRightsAreEnoughToBringBackALostTail() throws Exception {
        KafkaHosts hosts = new KafkaHosts(secured, directory);
        StoreOptions asApp = grant(hosts.topic);
        Path first = hosts.emptyPlace();
        Path second = hosts.emptyPlace();
        Store.open(first, asApp).close();
        Store.open(second, asApp).close();
        long syncedBytes = secured.brokers.logBytes(hosts.topic);
        put(first, "lost");
        secured.cutPower(Map.of(hosts.topic, syncedBytes));
        put(second, "b1");
        assertStopped(first, "foldlog repair");

        Maintenance.repair(first, PATIENT);

        assertThat(assertAgree(first, second).propertyNames()).containsExactly("b1", "lost");
    }

    @Test
    void aTopicThatTheUserHasNoRightsToIsRefusedAndTheStoreStaysLocal() throws Exception {
        KafkaHosts hosts = new KafkaHosts(secured, directory);
        Path file = hosts.emptyPlace();
        put(file, "before");

        assertThatThrownBy(() -> Store.open(file, PATIENT.kafka(secured.brokers.bootstrap(), hosts.topic, login)))
                .isInstanceOf(FoldlogException.class)
                .isNotInstanceOf(DamagedException.class)
                .hasMessageContaining(hosts.topic);

        put(file, "after");
        assertThat(Stores.read(file).propertyNames()).containsExactly("before", "after");
        assertThat(secured.exists(hosts.topic)).isFalse();
    }

    @Test
    void aMoveFromAClusterThatIsAwayMustBeForced() throws Exception {
        KafkaHosts old = new KafkaHosts(KafkaRig.shared(), directory);
        Path mover = old.join();
        put(mover, "a1");
        String next = KafkaRig.newName();
        StoreOptions there = grant(next);
        StoreOptions briefly = there.timeout(Duration.ofSeconds(3));

        old.rig.whileStopped(old.topic, () -> {
            assertThatThrownBy(() -> Store.open(mover, briefly))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("Maintenance.moveToTopic");
            Maintenance.moveToTopic(mover, briefly);
            put(mover, "moved");
        });

        Path joiner = old.emptyPlace();
        Store.open(joiner, there).close();
        assertThat(assertAgree(mover, joiner).propertyNames()).containsExactly("a1", "moved");
    }

    @Test
    void aSmallMessageLimitCarriesALargerSeedAndALargerEdit() throws Exception {
        KafkaHosts hosts = new KafkaHosts(KafkaRig.shared(), directory);
        hosts.rig.create(hosts.topic, Map.of("max.message.bytes", String.valueOf(64 << 10)));
        Path first = hosts.init(Files.writeString(hosts.emptyPlace(), noise(200)), hosts.topic);
        Path second = hosts.join();

        Files.writeString(first, noise(500));

        assertThat(assertAgree(first, second)).isEqualTo(Stores.tree(noise(500)));
        try (Store store = Store.open(second, PATIENT)) {
            assertThatThrownBy(() -> store.collection("", String.class).put("large", noise(100)))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("in one message");
            numbers(store).put("small", 1);
        }
        assertThat(assertAgree(first, second).size()).isEqualTo(501);
    }

    @Test
    @Tag("soak")
    @EnabledIfSystemProperty(named = "foldlog.soak", matches = "true")
    void aBrokerThatIsDownDoesNotWeakenANewTopic(@TempDir Path data) throws Exception {
        try (KafkaRig three = new KafkaRig(new Brokers(data, 3), Map.of())) {
            Stores.await(
                    "three brokers are up",
                    () -> three.admin.describeCluster().nodes().get().size() == 3);
            three.brokers.kill(2);
            Stores.await(
                    "one is fenced",
                    () -> three.admin.describeCluster().nodes().get().size() == 2);
            KafkaHosts hosts = new KafkaHosts(three, directory);

            try {
                hosts.join();
            } catch (FoldlogException refusal) {
                assertThat(three.exists(hosts.topic)).as(refusal.getMessage()).isFalse();
                return;
            }

            assertThat(three.admin
                            .describeTopics(List.of(hosts.topic))
                            .allTopicNames()
                            .get()
                            .values())
                    .singleElement()
                    .satisfies(topic ->
                            assertThat(topic.partitions().get(0).replicas()).hasSize(3));
        }
    }

    /** Makes a topic, gives the user {@code app} the documented rights to it, and returns that user's options. */
    private static StoreOptions grant(String topic) throws Exception {
        secured.create(topic, Map.of());
        ResourcePattern resource = new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL);
        List<AclBinding> rights = Stream.of(
                        AclOperation.READ, AclOperation.WRITE, AclOperation.DESCRIBE, AclOperation.DESCRIBE_CONFIGS)
                .map(right -> new AclBinding(
                        resource, new AccessControlEntry("User:app", "*", right, AclPermissionType.ALLOW)))
                .toList();
        secured.admin.createAcls(rights).all().get();
        Stores.await(
                "the broker knows the rights",
                () -> secured.admin
                        .describeAcls(AclBindingFilter.ANY)
                        .values()
                        .get()
                        .containsAll(rights));
        return PATIENT.kafka(secured.brokers.bootstrap(), topic, login);
    }

    /**
     * Returns a document with records of 1 KB that hardly compress. A longer one starts with a shorter one's records.
     */
    private static String noise(int records) {
        Random random = new Random(1);
        return IntStream.range(0, records)
                .mapToObj(key -> "\"k" + key + "\":\""
                        + random.ints(1000, 'a', 'z' + 1)
                                .mapToObj(Character::toString)
                                .collect(Collectors.joining()) + "\"")
                .collect(Collectors.joining(",", "{", "}"));
    }
}
