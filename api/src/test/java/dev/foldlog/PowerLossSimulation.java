package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.StoreIoException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/**
 * Runs stores through several <em>lives</em> each. A life is random work on a {@link SimulatedDisk}, of which pictures
 * are taken at random steps. Each picture is checked after a power loss. The next life starts from one of the pictures,
 * after either a kill or a power loss.
 */
final class PowerLossSimulation {
    private static final int LIVES = 4;
    private static final int ACTIONS = 10;

    /** A picture, with what had been promised by then, and whether an fsync had been left out by then. */
    private record Moment(Node tree, Promised promised, int boot, boolean followsSkip) {}

    private final Path root;
    private final Path file;
    private final String skippedSite;
    private final Random random;
    private final Set<String> syncSites = new TreeSet<>();
    private Promised promised;
    private int losses;

    PowerLossSimulation(Path directory, long seed, String skippedSite) {
        this.root = directory.resolve("disk");
        this.file = root.resolve("db.json");
        this.skippedSite = skippedSite;
        this.random = new Random(seed);
        this.promised = new Promised(root);
    }

    /** Checks at least so many power losses. If an fsync is left out, only the losses that follow it are checked. */
    void run(int goal) throws IOException {
        for (int stores = 0; losses < goal && stores < goal; stores++) {
            for (Moment pictured : liveAllLives()) {
                if (skippedSite.equals(SyncSite.NONE) || pictured.followsSkip) {
                    Moment after = powerLoss(pictured);
                    try (SimulatedDisk disk = new SimulatedDisk(root, after.tree, after.boot, SyncSite.NONE)) {
                        after.promised.check(disk);
                    }
                    losses++;
                }
            }
        }
    }

    /** Runs so many stores without checking them, and returns the fsyncs that they met. */
    Set<String> survey(int stores) throws IOException {
        for (int store = 0; store < stores; store++) {
            liveAllLives();
        }
        return syncSites;
    }

    /** Returns the fsyncs that the lives have met. Those of the checks are left out, since no loss follows them. */
    Set<String> syncSites() {
        return syncSites;
    }

    int losses() {
        return losses;
    }

    private List<Moment> liveAllLives() throws IOException {
        List<Moment> all = new ArrayList<>();
        Moment moment = birth();
        for (int life = 0; life < LIVES; life++) {
            List<Moment> moments = live(moment);
            all.addAll(moments);
            moment = moments.get(random.nextInt(moments.size()));
            moment = random.nextBoolean() ? moment : powerLoss(moment);
        }
        return all;
    }

    private Moment birth() {
        Node tree = new Node(true);
        Promised start = new Promised(root);
        start.fileExists = random.nextBoolean();
        if (start.fileExists) {
            Node original = new Node(false);
            original.content = FileContent.of(Stores.json("{'count':0}"));
            original.synced();
            tree.entries.put("db.json", original);
        }
        tree.synced();
        return new Moment(tree, start, 0, false);
    }

    private Moment powerLoss(Moment moment) {
        return new Moment(
                moment.tree.afterPowerLoss(random, random.nextInt(3) == 0 ? 0 : random.nextDouble()),
                moment.promised,
                moment.boot + 1,
                moment.followsSkip);
    }

    private List<Moment> live(Moment start) throws IOException {
        List<Moment> moments = new ArrayList<>();
        promised = start.promised.copy();
        try (SimulatedDisk disk = new SimulatedDisk(root, start.tree, start.boot, skippedSite)) {
            disk.onStep = () -> {
                if (random.nextInt(disk.hasJustSkipped() ? 3 : promised.adopted ? 24 : 6) == 0) {
                    moments.add(picture(disk, start));
                }
            };
            StoreOptions options = StoreOptions.defaults()
                    .noPublish()
                    .disk(disk)
                    .segmentBytes(80 << 10)
                    .onWarning(promised::noteWarning);
            try (Store store = Store.open(file, options);
                    Store careless = Store.open(file, options.noSync())) {
                write(store);
                promised.adopted = true;
                Stores.kept(file, "original").stream()
                        .reduce((first, last) -> last)
                        .ifPresent(promised::noteWritten);
                for (int action = random.nextInt(ACTIONS); action > 0; action--) {
                    act(store, careless, disk);
                }
                moments.add(picture(disk, start));
                disk.onStep = () -> {};
                syncSites.addAll(disk.syncSites);
            }
        }
        return moments;
    }

    private Moment picture(SimulatedDisk disk, Moment start) {
        return new Moment(disk.picture(), promised.copy(), start.boot, start.followsSkip || disk.hasSkipped());
    }

    private void act(Store store, Store careless, SimulatedDisk disk) throws IOException {
        switch (random.nextInt(13)) {
            case 5 -> store.archive();
            case 6 -> {
                long beforeSeq = 1 + random.nextLong(store.snapshot().seq()) + 1;
                store.prune(beforeSeq, false);
                promised.prunedSeq = Math.max(promised.prunedSeq, beforeSeq - 1);
            }
            case 7 -> {
                String secret = "secret" + random.nextLong();
                store.collection("", byte[].class).put(secret, Stores.json("'" + secret + "'"));
                promised.notePublished(store.at(store.compact()));
                promised.files.keySet().removeIf(path -> path.contains("kept") && !path.contains("original"));
                store.erase("", secret);
                promised.erased.add(secret);
            }
            case 0 -> promised.notePublished(store.at(store.publish()));
            case 1 -> promised.notePublished(store.at(store.compact()));
            case 2 -> {
                Pairs.write(careless, "careless" + random.nextLong(), random.nextInt(9000));
                if (random.nextBoolean()) {
                    promised.acknowledged.addAll(Pairs.read(store.snapshot()));
                }
            }
            case 3 -> {
                // A failed fsync may lose earlier no-sync writes, so a durable write first puts them on disk.
                write(store);
                disk.failNextLogSync = true;
                assertThatThrownBy(() -> write(store))
                        .isInstanceOf(StoreIoException.class)
                        .hasMessageContaining("may or may not");
                write(store);
            }
            case 4 -> {
                Path out = root.resolve("rebuilt" + random.nextInt(Integer.MAX_VALUE));
                store.rebuild(out);
                promised.noteWritten(out);
            }
            default -> write(store);
        }
    }

    private void write(Store store) {
        promised.write(store, random.nextInt(4) == 0 ? random.nextInt(12_000) : random.nextInt(100));
    }
}
