package dev.foldlog;

import static dev.foldlog.KafkaHosts.PATIENT;
import static dev.foldlog.KafkaHosts.assertAgree;
import static dev.foldlog.KafkaHosts.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One store on three hosts goes through round after round of trouble, a disaster, and the documented way back. */
@Tag("soak")
class KafkaSoakTest {
    private enum Disaster {
        LOST_TAIL,
        FOREIGN_TOPIC,
        EMPTY_TOPIC,
        DELETED_TOPIC
    }

    private final Random random = new Random(Soak.seed());
    private final List<Host> all = new ArrayList<>();
    private final Set<String> acknowledged = new HashSet<>();
    private final List<String> steps = new ArrayList<>();
    private KafkaHosts hosts;
    private String topic;
    private int writes;

    @BeforeEach
    void joinThreeHosts(@TempDir Path directory) throws Exception {
        hosts = new KafkaHosts(KafkaRig.shared(), directory);
        topic = hosts.topic;
        all.addAll(List.of(new InProcess(hosts.join()), new InProcess(hosts.join()), new Pausable(hosts.join())));
    }

    @AfterEach
    void closeHosts() {
        all.forEach(Host::close);
    }

    @Test
    void hostsNeverForkAndNothingThatOneOfThemStillHadIsLost() throws Exception {
        for (int round = 0; round < Soak.rounds(1, 24); round++) {
            // Every other round loses a tail, since it has the most ways to go wrong.
            Disaster disaster = Disaster.values()[round % 2 == 0 ? 0 : 1 + random.nextInt(3)];
            steps.clear();
            try {
                play(disaster);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + Soak.seed() + ", round " + round + ": " + steps, e);
            }
        }
    }

    private void play(Disaster disaster) throws Exception {
        mingle(4);
        long syncedBytes = hosts.rig.brokers.logBytes(topic);
        mingle(4);
        if (random.nextBoolean()) {
            replaceAHostFromABackup();
        }
        mingle(4);
        strike(disaster, syncedBytes);
        mingle(disaster == Disaster.LOST_TAIL ? 8 : 2);

        List<Host> stopped = new ArrayList<>();
        for (Host host : all) {
            host.heal();
            String reply = write(host);
            if (!reply.equals("0")) {
                assertThat(reply).startsWith("6 ");
                stopped.add(host);
            }
        }
        all.forEach(Host::close);
        if (disaster != Disaster.LOST_TAIL) {
            assertThat(stopped).isEqualTo(all);
        } else if (!stopped.equals(all)) {
            assertAgree(all.stream()
                    .filter(host -> !stopped.contains(host))
                    .map(host -> host.file)
                    .toArray(Path[]::new));
        }

        Set<String> stillHad = new HashSet<>();
        all.forEach(host -> stillHad.addAll(keysKnownTo(host.file)));
        stillHad.retainAll(acknowledged);
        recover(disaster, stopped);
        assertAgree(all.stream().map(host -> host.file).toArray(Path[]::new));
        assertThat(keysKnownTo(all.get(0).file)).containsAll(stillHad).doesNotContain("foreign");
        try (Store store = Store.openReadOnly(all.get(0).file, PATIENT)) {
            List<String> written = new ArrayList<>();
            store.history(HistoryQuery.all().keyPrefix("write"), change -> written.add(change.key()));
            assertThat(written).doesNotHaveDuplicates();
        }
    }

    private void mingle(int count) {
        for (int step = 0; step < count; step++) {
            Host host = all.get(random.nextInt(all.size()));
            if (random.nextInt(3) == 0) {
                steps.add("host " + all.indexOf(host) + " " + host.hinder());
            } else {
                write(host);
            }
        }
    }

    /** Each write has a key of its own. Some also write one that others do, so that a lost write can conflict. */
    private String write(Host host) {
        String key = "write" + writes++;
        String keys = random.nextInt(3) == 0 ? key + " shared" : key;
        String reply = host.put(keys);
        steps.add("host " + all.indexOf(host) + " puts " + keys + ": " + reply);
        if (reply.equals("0")) {
            acknowledged.add(key);
        }
        return reply;
    }

    private void replaceAHostFromABackup() throws IOException {
        Host lost = all.get(random.nextInt(all.size()));
        steps.add("host " + all.indexOf(lost) + " is restored");
        lost.close();
        Path restored = hosts.emptyPlace();
        try (Store store = Store.openReadOnly(lost.file, PATIENT.localReads())) {
            store.backup(restored.resolveSibling("backup"));
        }
        Maintenance.restore(restored.resolveSibling("backup"), restored);
        lost.file = hosts.init(restored, topic);
    }

    private void strike(Disaster disaster, long syncedBytes) throws Exception {
        steps.add(disaster.name());
        if (disaster == Disaster.LOST_TAIL) {
            hosts.rig.cutPower(Map.of(topic, syncedBytes));
            return;
        }
        hosts.rig.delete(topic);
        if (disaster == Disaster.FOREIGN_TOPIC) {
            put(
                    hosts.init(hosts.emptyPlace(), topic),
                    Collections.nCopies(20, "foreign").toArray(String[]::new));
        } else if (disaster == Disaster.EMPTY_TOPIC) {
            hosts.rig.create(topic, Map.of());
        }
    }

    private void recover(Disaster disaster, List<Host> stopped) {
        Collections.shuffle(stopped, random);
        topic = disaster == Disaster.LOST_TAIL ? topic : KafkaRig.newName();
        for (Host host : stopped) {
            steps.add("host " + all.indexOf(host) + " recovers");
            if (disaster == Disaster.LOST_TAIL) {
                Maintenance.repair(host.file, PATIENT);
            } else {
                hosts.init(host.file, topic);
            }
        }
    }

    /** Returns the keys of the records and the conflicts in a host's own copy. */
    private static Set<String> keysKnownTo(Path file) {
        Set<String> keys = new HashSet<>();
        try (Store store = Store.openReadOnly(file, PATIENT.localReads())) {
            keys.addAll(Stores.JACKSON.readTree(Stores.export(store.snapshot())).propertyNames());
            store.conflicts().forEach(conflict -> keys.add(conflict.key()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return keys;
    }

    /** A host starts when it has to write. */
    private abstract static class Host {
        Path file;

        Host(Path file) {
            this.file = file;
        }

        /** Returns as {@link KafkaPuppet#attempt} does. */
        abstract String put(String keys);

        /** Makes the host fall behind, and says how. */
        abstract String hinder();

        void heal() {}

        abstract void close();
    }

    private final class InProcess extends Host {
        private final KafkaFillableDisk disk = new KafkaFillableDisk();
        private @Nullable Store store;

        InProcess(Path file) {
            super(file);
        }

        @Override
        String put(String keys) {
            try {
                if (store == null) {
                    store = Store.open(file, disk.under(Stores.QUIET.timeout(Duration.ofSeconds(6))));
                }
                return KafkaPuppet.attempt(store, keys);
            } catch (FoldlogException e) {
                return KafkaPuppet.describe(e);
            } finally {
                heal();
            }
        }

        @Override
        String hinder() {
            if (random.nextBoolean()) {
                close();
                return "closes";
            }
            disk.full = true;
            return "has a full disk until after its next write";
        }

        @Override
        void heal() {
            disk.full = false;
        }

        @Override
        void close() {
            heal();
            if (store != null) {
                store.close();
                store = null;
            }
        }
    }

    private static final class Pausable extends Host {
        private @Nullable KafkaPuppet puppet;

        Pausable(Path file) {
            super(file);
        }

        @Override
        String put(String keys) {
            if (puppet == null) {
                puppet = new KafkaPuppet(file);
            }
            return puppet.resumeAndPut(keys);
        }

        @Override
        String hinder() {
            if (puppet != null) {
                puppet.pause();
            }
            return "is paused until its next write";
        }

        @Override
        void close() {
            if (puppet != null) {
                puppet.close();
                puppet = null;
            }
        }
    }
}
