package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SystemErrorTest {
    @TempDir
    Path directory;

    @Test
    void aReallyFullDiskRefusesCleanlyAndWritingResumes() throws IOException {
        Programs.requirePermitted("mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", directory.toString());
        try {
            Path file = directory.resolve("db.json");
            Path ballast = directory.resolve("ballast");
            Set<String> acknowledged = new HashSet<>();
            try (Store store = Store.open(file, Stores.QUIET.segmentBytes(100 << 10))) {
                // Each round leaves another amount free, so that another step meets the end.
                for (int round = 0; round < 12; round++) {
                    Files.write(
                            ballast,
                            new byte
                                    [(int) Math.max(
                                            0, Files.getFileStore(directory).getUsableSpace() - round * 36_000L)]);
                    fill(store, "round" + round + "-", acknowledged);
                    Files.delete(ballast);
                    Pairs.write(store, "resumed" + round, 1);
                    acknowledged.add("resumed" + round);
                    Programs.succeeds("mount", "-o", "remount,size=" + (5 + 2 * round) + "m", directory.toString());
                }
                store.publish();
                store.verify();
            }
            assertThat(Pairs.read(file)).isEqualTo(acknowledged);
        } finally {
            Programs.succeeds("umount", "--lazy", directory.toString());
        }
    }

    @Test
    void anInjectedFullDiskRefusesCleanlyAtEachWrite() throws IOException {
        AtomicInteger writesLeft = new AtomicInteger(Integer.MAX_VALUE);
        Disk disk = new Disk() {
            @Override
            public void write(Path path, RandomAccessFile descriptor, byte[] bytes, int from, int length)
                    throws IOException {
                boolean full = writesLeft.decrementAndGet() < 0;
                super.write(path, descriptor, bytes, from, full ? length / 2 : length);
                if (full) {
                    throw new IOException("No space left on device");
                }
            }
        };
        Path file = directory.resolve("db.json");
        Set<String> acknowledged = new HashSet<>();
        try (Store store = Store.open(file, Stores.QUIET.disk(disk).segmentBytes(100 << 10))) {
            for (int round = 0; round < 80; round += round < 8 ? 1 : 9) {
                writesLeft.set(round);
                fill(store, "round" + round + "-", acknowledged);
                writesLeft.set(Integer.MAX_VALUE);
                store.compact();
            }
            store.verify();
        }
        assertThat(Pairs.read(file)).isEqualTo(acknowledged);
    }

    private static void fill(Store store, String prefix, Set<String> acknowledged) {
        assertThatThrownBy(() -> {
                    for (int i = 0; ; i++) {
                        Pairs.write(store, prefix + i, 9000);
                        acknowledged.add(prefix + i);
                    }
                })
                .isInstanceOf(StoreIoException.class)
                .hasMessageContaining("No space left on device");
        assertThatThrownBy(store::compact).isInstanceOf(StoreIoException.class);
        assertThat(Pairs.read(store.snapshot())).isEqualTo(acknowledged);
    }

    @Test
    void nobodyAcknowledgesOnTopOfAFailedFsync() throws IOException {
        Path root = directory.resolve("disk");
        Node picture;
        try (SimulatedDisk disk = new SimulatedDisk(root, new Node(true), 0, "");
                Store unlucky = Store.open(
                        root.resolve("db.json"), Stores.QUIET.noPublish().disk(disk));
                Store other = Store.open(
                        root.resolve("db.json"), Stores.QUIET.noPublish().disk(disk))) {
            Pairs.write(other, "before", 1);
            disk.failNextLogSync = true;
            assertThatThrownBy(() -> Pairs.write(unlucky, "unknown", 20_000))
                    .isInstanceOfSatisfying(
                            StoreIoException.class,
                            e -> assertThat(e.outcomeUnknown()).isTrue());
            Pairs.write(other, "after", 1);
            picture = disk.picture();
        }
        assertThat(survivors(root, picture)).contains("before", "after");
    }

    @Test
    void aRetryOfADeadWritersRequestSurvivesPowerLoss() throws IOException {
        Path root = directory.resolve("disk");
        List<Node> pictures = new ArrayList<>();
        try (SimulatedDisk disk = new SimulatedDisk(root, new Node(true), 0, "");
                Store dying = Store.open(
                        root.resolve("db.json"), Stores.QUIET.noPublish().disk(disk))) {
            disk.onStep = () -> pictures.add(disk.picture());
            Pairs.write(dying, "request", 20_000);
        }
        assertThat(survivors(root, pictures.get(0)))
                .as("it died between append and fsync")
                .isEmpty();
        Node retried;
        try (SimulatedDisk disk = new SimulatedDisk(root, pictures.get(0), 0, "");
                Store elsewhere = Store.open(
                        root.resolve("db.json"), Stores.QUIET.noPublish().disk(disk))) {
            Pairs.write(elsewhere, "request", 20_000);
            retried = disk.picture();
        }
        assertThat(survivors(root, retried)).containsExactly("request");
    }

    private static Set<String> survivors(Path root, Node picture) throws IOException {
        try (SimulatedDisk disk = new SimulatedDisk(root, picture.afterPowerLoss(new Random(1), 0), 1, "");
                Store store = Store.openReadOnly(root.resolve("db.json"), Stores.QUIET.disk(disk))) {
            return Pairs.read(store.snapshot());
        }
    }

    @Test
    void aReadOnlyMountIsReadAndRefusesWrites() throws IOException {
        Path file = directory.resolve("db.json");
        try (Store store = Store.open(file)) {
            Pairs.write(store, "t", 1);
        }
        Programs.requirePermitted("mount", "--bind", "-o", "ro", directory.toString(), directory.toString());
        try (Store reader = Store.openReadOnly(file)) {
            assertThat(Pairs.read(reader.snapshot())).containsExactly("t");
            assertThat(reader.verify().head()).isEqualTo(2);
            assertThatThrownBy(() -> Store.open(file))
                    .isInstanceOf(StoreIoException.class)
                    .hasMessageContaining("Read-only file system");
        } finally {
            Programs.succeeds("umount", "--lazy", directory.toString());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStoreDeletedOrReplacedUnderAHandleAcknowledgesNothing(boolean replaced) throws IOException {
        Path file = directory.resolve("db.json");
        try (Store store = Store.open(file, Stores.QUIET)) {
            Pairs.write(store, "old", 1);
            Files.move(Stores.directory(file).path(), directory.resolve("moved away"));
            Files.delete(file);
            if (replaced) {
                try (Store fresh = Store.open(file)) {
                    Pairs.write(fresh, "new", 1);
                }
            }
            assertThatThrownBy(() -> store.collection("", Integer.class).put("lost", 1))
                    .isInstanceOf(StoreIoException.class)
                    .hasMessageContaining("deleted or replaced");
        }
        assertThat(Files.exists(file) ? Pairs.read(file) : Set.of()).isEqualTo(replaced ? Set.of("new") : Set.of());
    }

    @Test
    void aClockThatStepsBackADayChangesNoOrderAndDatesOnlyItsOwnWrites() throws IOException {
        Path file = directory.resolve("db.json");
        for (int hours : new int[] {0, -24, -23, 1}) {
            try (Store store = Store.open(
                    file,
                    StoreOptions.defaults()
                            .segmentBytes(1)
                            .clock(Clock.offset(Clock.systemUTC(), Duration.ofHours(hours))))) {
                store.collection("", Integer.class).put("at " + hours, hours);
            }
        }
        assertThat(Stores.read(file).propertyNames()).containsExactly("at 0", "at -24", "at -23", "at 1");
        List<Instant> times = new ArrayList<>();
        try (Store store = Store.openReadOnly(file)) {
            store.history(HistoryQuery.all(), change -> times.add(change.time()));
            store.verify();
        }
        assertThat(times)
                .map(time -> Math.round(Duration.between(times.get(0), time).toMinutes() / 60.0))
                .containsExactly(0L, -24L, -23L, 1L);
    }

    @Test
    void aStormOfInterruptsHarmsNoWrite() throws Exception {
        Thread writer = Thread.currentThread();
        try (Store store = Store.open(
                directory.resolve("db.json"), StoreOptions.defaults().noSync().segmentBytes(3 << 20))) {
            AtomicBoolean calm = new AtomicBoolean();
            Thread storm = new Thread(() -> {
                while (!calm.get()) {
                    writer.interrupt();
                }
            });
            storm.start();
            try {
                IntStream.range(0, 300).forEach(i -> Pairs.write(store, "t" + i, 50_000));
            } finally {
                calm.set(true);
                Threads.join(storm);
                Thread.interrupted();
            }
            assertThat(Pairs.read(store.snapshot())).hasSize(300);
        }
    }
}
