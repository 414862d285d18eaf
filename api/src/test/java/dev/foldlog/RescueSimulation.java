package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.projector.checkpoint.Checkpoints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Cuts the power during repairs and restores. Each round takes a healthy store, harms it as a {@link Case} says, and
 * rescues it on a {@link SimulatedDisk}. The store is checked after power losses at random steps, and after the end.
 */
final class RescueSimulation {
    /** What is wrong, or what the restore finds. */
    enum Case {
        DAMAGED_FRAME,
        DAMAGED_FORMAT,
        DAMAGED_CHECKPOINT,
        MISSING_LOG,
        EMPTY_PLACE,
        OCCUPIED_PLACE,
        OCCUPIED_LOWER_LAYER;

        boolean isRestore() {
            return compareTo(EMPTY_PLACE) >= 0;
        }
    }

    private static final Set<String> BACKED_UP = Set.of("t0", "t1", "t2");
    private static final Set<String> ALL = Set.of("t0", "t1", "t2", "t3", "t4");

    private final Path root;
    private final Path file;
    private final Path backup;
    private final StoreDirectory directory;
    private final Random random;
    private final Node healthy;

    private int losses;

    RescueSimulation(Path scratch, long seed) throws IOException {
        this.root = scratch.resolve("disk");
        this.file = root.resolve("db.json");
        this.backup = scratch.resolve("db.backup");
        this.directory = Stores.directory(file);
        this.random = new Random(seed);
        this.healthy = buildStore();
    }

    int losses() {
        return losses;
    }

    /** Returns each fsync that a rescue meets, with the cases that meet it. */
    Map<String, Set<Case>> syncSites() throws IOException {
        Map<String, Set<Case>> sites = new TreeMap<>();
        for (Case which : Case.values()) {
            try (SimulatedDisk disk = diskFor(which, SyncSite.NONE)) {
                rescue(which, disk);
                disk.syncSites.forEach(site -> sites.computeIfAbsent(site, met -> EnumSet.noneOf(Case.class))
                        .add(which));
            }
        }
        return sites;
    }

    /** Checks a case after its end, and at random steps. */
    void run(Case which, int rounds) throws IOException {
        for (int round = 0; round < rounds; round++) {
            run(which, SyncSite.NONE, disk -> random.nextInt(3) == 0, 0, 0.5);
        }
    }

    /** Leaves out one fsync, and checks where it is most likely to be missed: at the end, and just after its place. */
    void runWithout(String skippedSite, Collection<Case> cases, int rounds) throws IOException {
        for (Case which : cases) {
            run(which, skippedSite, disk -> false, 0);
        }
        for (int round = 0; round < rounds; round++) {
            for (Case which : cases) {
                run(which, skippedSite, SimulatedDisk::hasJustSkipped);
            }
        }
    }

    /** Rescues once. It checks a loss at each chosen step, and one after the end with each of {@code lucksAtEnd}. */
    private void run(Case which, String skippedSite, Predicate<SimulatedDisk> isChosen, double... lucksAtEnd)
            throws IOException {
        List<Node> midway = new ArrayList<>();
        Node finished;
        try (SimulatedDisk disk = diskFor(which, skippedSite)) {
            disk.onStep = () -> {
                if (isChosen.test(disk)) {
                    midway.add(disk.picture());
                }
            };
            rescue(which, disk);
            finished = disk.picture();
        }
        for (double luck : lucksAtEnd) {
            check(which, finished, luck, true);
        }
        for (Node picture : midway) {
            check(which, picture, skippedSite.isEmpty() ? Math.max(0, random.nextDouble(-0.3, 1)) : 0.5, false);
        }
    }

    private SimulatedDisk diskFor(Case which, String skippedSite) throws IOException {
        SimulatedDisk disk = new SimulatedDisk(root, harmed(which), 0, skippedSite);
        disk.immovable = which == Case.OCCUPIED_LOWER_LAYER ? directory.path() : null;
        return disk;
    }

    /** Returns a store and makes its backup. Its file and a checkpoint know every record, so a repair loses none. */
    private Node buildStore() throws IOException {
        try (SimulatedDisk disk = new SimulatedDisk(root, new Node(true), 0, SyncSite.NONE)) {
            try (Store store = Store.open(file, options(disk).noPublish().segmentBytes(Stores.TINY_SEGMENT_BYTES))) {
                for (String name : new TreeSet<>(ALL)) {
                    Pairs.write(store, name, 3000);
                    if (name.equals("t0")) {
                        store.archive();
                    } else if (name.equals("t2")) {
                        store.backup(backup);
                    }
                }
                store.compact();
            }
            return disk.picture();
        }
    }

    /** Returns a tree that is all on disk. */
    private Node harmed(Case which) throws IOException {
        try (SimulatedDisk disk = new SimulatedDisk(root, healthy, 0, SyncSite.NONE)) {
            harm(which);
            disk.syncEverything();
            return disk.picture();
        }
    }

    private void harm(Case which) throws IOException {
        switch (which) {
            case DAMAGED_FRAME -> {
                Stores.damage(file, "a-t" + (2 + random.nextInt(3)));
                Files.writeString(directory.damageMark(), "a frame is damaged");
            }
            case DAMAGED_FORMAT -> Files.writeString(directory.format(), "noise");
            case DAMAGED_CHECKPOINT -> {
                Path checkpoint = Checkpoints.files(directory).get(0);
                Stores.flip(checkpoint, Files.size(checkpoint) / 2, 0);
            }
            case MISSING_LOG -> {
                Disk.deleteTree(directory.log());
                Files.delete(file);
            }
            case EMPTY_PLACE -> {
                Disk.deleteTree(directory.path());
                Files.delete(file);
            }
            case OCCUPIED_PLACE, OCCUPIED_LOWER_LAYER -> {}
        }
    }

    private void rescue(Case which, Disk disk) {
        if (which.isRestore()) {
            Maintenance.restore(backup, file, options(disk), true);
        } else {
            Maintenance.repair(file, options(disk));
        }
    }

    private void check(Case which, Node picture, double luck, boolean finished) throws IOException {
        try (SimulatedDisk disk = new SimulatedDisk(root, picture.afterPowerLoss(random, luck), 1, SyncSite.NONE)) {
            if (which.isRestore()) {
                checkRestore(which, disk, finished);
            } else {
                checkRepair(which, disk, finished);
            }
        } catch (AssertionError | FoldlogException e) {
            throw new AssertionError(which + (finished ? ", finished: " : ", midway: ") + e.getMessage(), e);
        }
        losses++;
    }

    /** A repair that was cut short is run again. Either way no record is lost, and the damaged bytes are kept. */
    private void checkRepair(Case which, Disk disk, boolean finished) throws IOException {
        if (!finished) {
            rescue(which, disk);
        }
        assertThat(Maintenance.planRepair(file, options(disk)))
                .as("what is left to repair")
                .isEmpty();
        if (which == Case.DAMAGED_FRAME || which == Case.DAMAGED_FORMAT) {
            assertThat(Stores.kept(file, "damaged")).isNotEmpty();
        }
        boolean hasGap = which == Case.DAMAGED_FRAME || which == Case.MISSING_LOG;
        if (hasGap) {
            assertThat(directory.path().resolve("forgotten")).isNotEmptyFile();
        }
        assertThat(writeAndPublish(file, disk)).isEqualTo(ALL);
        if (hasGap) {
            assertThatThrownBy(() -> Stores.verify(file)).hasMessageContaining("all else is intact");
        } else {
            Stores.verify(file);
        }
    }

    /** The path has the whole old store or the whole new one, or else refuses writes. The old store is never lost. */
    private void checkRestore(Case which, Disk disk, boolean finished) throws IOException {
        boolean hadStore = which != Case.EMPTY_PLACE;
        boolean restored = Files.exists(directory.path().resolve("forgotten"));
        if (finished) {
            assertThat(restored).as("the restored store is in place").isTrue();
        }
        if (hadStore && (restored || !Files.exists(file))) {
            // The file may hold an edit that its log does not have.
            assertThat(Pairs.read(fileAside())).as("the old file").isEqualTo(ALL);
        }
        if (restored || directory.hasFormat()) {
            if (restored && Files.exists(file)) {
                assertThat(Pairs.read(file)).as("the file").isEqualTo(BACKED_UP);
            }
            assertThat(writeAndPublish(file, disk)).isEqualTo(restored ? BACKED_UP : ALL);
            Stores.verify(file);
            if (!restored) {
                return;
            }
        } else if (hadStore) {
            assertThatThrownBy(() -> Store.open(file, options(disk)).close(), "a write to what is left")
                    .isInstanceOf(FoldlogException.class);
        }
        if (hadStore) {
            Path aside = fileAside();
            assertThat(Stores.directory(aside).exists()).as("the old log").isTrue();
            assertThat(writeAndPublish(aside, disk)).as("the old store").isEqualTo(ALL);
        }
        if (!restored) {
            rescue(which, disk);
            assertThat(writeAndPublish(file, disk)).isEqualTo(BACKED_UP);
        }
    }

    private Path fileAside() throws IOException {
        return Disk.list(root).stream()
                .filter(path -> path.getFileName().toString().contains(".replaced-"))
                .findFirst()
                .orElseThrow(() -> new AssertionError("what was set aside is gone"))
                .resolve("db.json");
    }

    /** Shows that a store takes a write, and returns the transactions that it had. */
    private static Set<String> writeAndPublish(Path store, Disk disk) throws IOException {
        try (Store writer = Store.open(store, options(disk))) {
            Pairs.write(writer, "afterwards", 1);
            writer.publish();
        }
        Set<String> names = new HashSet<>(Pairs.read(store));
        assertThat(names.remove("afterwards")).isTrue();
        return names;
    }

    private static StoreOptions options(Disk disk) {
        return Stores.QUIET.disk(disk).timeout(Duration.ofSeconds(5));
    }
}
