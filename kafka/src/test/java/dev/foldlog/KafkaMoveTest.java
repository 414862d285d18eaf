package dev.foldlog;

import static dev.foldlog.KafkaHosts.PATIENT;
import static dev.foldlog.KafkaHosts.assertAgree;
import static dev.foldlog.KafkaHosts.assertDamaged;
import static dev.foldlog.KafkaHosts.assertStopped;
import static dev.foldlog.KafkaHosts.numbers;
import static dev.foldlog.KafkaHosts.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hosts come, go and move while their topic is sound. */
class KafkaMoveTest {
    private KafkaHosts hosts;
    private Path first;
    private Path second;

    @BeforeEach
    void joinTwoHosts(@TempDir Path directory) throws Exception {
        hosts = new KafkaHosts(KafkaRig.shared(), directory);
        first = hosts.join();
        put(first, "both");
        second = hosts.join();
    }

    @Test
    void aMoveMustBeForcedAndThenSendsTheOtherHostsAfterIt() throws Exception {
        String next = KafkaRig.newName();
        assertThatThrownBy(() -> hosts.init(first, next))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("Maintenance.moveToTopic");

        try (Store open = Store.open(second, PATIENT)) {
            numbers(open).put("unseen by the mover", 1);

            Maintenance.moveToTopic(first, hosts.on(next));

            assertDamaged(() -> numbers(open).put("stale", 1), next);
        }
        put(first, "moved");
        assertThat(Stores.read(first).has("unseen by the mover")).isTrue();
        assertStopped(second, next);
        hosts.init(second, next);
        put(second, "followed");
        assertThat(assertAgree(first, second).propertyNames())
                .containsExactly("both", "unseen by the mover", "moved", "followed");
    }

    @Test
    void aHostThatSleptThroughAMoveFollowsWithoutForce() throws Exception {
        String next = KafkaRig.newName();
        put(first, "a1");
        Maintenance.moveToTopic(first, hosts.on(next));

        hosts.init(second, next);

        assertThat(assertAgree(first, second).propertyNames()).containsExactly("both", "a1");
    }

    @Test
    void aHostThatLeavesCatchesUpFirstAndCannotReturnOnceItHasWritten() throws Exception {
        put(second, "b1");

        Maintenance.leaveKafka(first, PATIENT, false);

        put(second, "b2");
        put(first, "alone");
        assertThatThrownBy(() -> hosts.init(first, hosts.topic)).isInstanceOf(ConflictException.class);
        put(first, "still alone");
        assertThat(assertAgree(first).propertyNames()).containsExactly("both", "b1", "alone", "still alone");
        assertThat(assertAgree(second).propertyNames()).containsExactly("both", "b1", "b2");
        try (Store store = Store.openReadOnly(first)) {
            assertThat(store.status().topic()).isEmpty();
        }
    }

    @Test
    void aLostHostIsReplacedFromTheTopicOrFromAnOldBackup() throws Exception {
        Path restored = hosts.emptyPlace();
        Path backup = restored.resolveSibling("backup");
        try (Store store = Store.open(first, PATIENT)) {
            store.backup(backup);
            numbers(store).put("after the backup", 1);
        }

        Maintenance.restore(backup, restored);
        put(hosts.init(restored, hosts.topic), "restored");

        assertThat(assertAgree(second, restored, hosts.join()).propertyNames())
                .containsExactly("both", "after the backup", "restored");
    }
}
