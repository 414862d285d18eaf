package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.StoreIoException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs stores through several lives each. A life is random work on a {@link SimulatedDisk}; it is pictured at random
 * steps, each picture is checked after a power loss, and from one of them, after a kill or a power loss, the next life starts.
 */
final class PowerLossSimulation {
    private static final Pattern KEPT = Pattern.compile("kept (?:in|as) (\\S+?),?( |$)");
    private static final int LIVES = 4;
    private static final int ACTIONS = 10;

    private record Moment(Node tree, Promised promised, int boot) {}

    private final Path root;
    private final Path file;
    private final String skippedSite;
    private final Random random;
    private final Set<String> syncSites = new TreeSet<>();
    private Promised promised = new Promised();
    private int losses;

    PowerLossSimulation(Path directory, long seed, String skippedSite) {
        this.root = directory.resolve("disk");
        this.file = root.resolve("db.json");
        this.skippedSite = skippedSite;
        this.random = new Random(seed);
    }

    void run(int goal) throws IOException {
        while (losses < goal) {
            Moment moment = birth();
            for (int life = 0; life < LIVES; life++) {
                List<Moment> moments = live(moment);
                for (Moment pictured : moments) {
                    Moment after = powerLoss(pictured);
                    try (SimulatedDisk disk = new SimulatedDisk(root, after.tree, after.boot, "")) {
                        after.promised.check(root, disk);
                    }
                    losses++;
                }
                moment = moments.get(random.nextInt(moments.size()));
                moment = random.nextBoolean() ? moment : powerLoss(moment);
            }
        }
    }

    /** Returns the fsyncs that the lives have met. Those of the checks are left out, since no loss follows them. */
    Set<String> syncSites() {
        return syncSites;
    }

    int losses() {
        return losses;
    }

    private Moment birth() {
        Node tree = new Node(true);
        Promised start = new Promised();
        start.fileExists = random.nextBoolean();
        if (start.fileExists) {
            Node original = new Node(false);
            original.bytes = Stores.json("{'count':0}");
            original.synced();
            tree.entries.put("db.json", original);
        }
        tree.synced();
        return new Moment(tree, start, 0);
    }

    private Moment powerLoss(Moment moment) {
        return new Moment(
                moment.tree.afterPowerLoss(random, random.nextInt(3) == 0 ? 0 : random.nextDouble()),
                moment.promised,
                moment.boot + 1);
    }

    private List<Moment> live(Moment start) throws IOException {
        List<Moment> moments = new ArrayList<>();
        promised = start.promised.copy();
        try (SimulatedDisk disk = new SimulatedDisk(root, start.tree, start.boot, skippedSite)) {
            disk.onStep = () -> {
                if (random.nextInt(promised.adopted ? 24 : 6) == 0) {
                    moments.add(new Moment(disk.picture(), promised.copy(), start.boot));
                }
            };
            StoreOptions options = StoreOptions.defaults()
                    .noPublish()
                    .disk(disk)
                    .segmentBytes(80 << 10)
                    .onWarning(this::noteKept);
            try (Store store = Store.open(file, options);
                    Store careless = Store.open(file, options.noSync())) {
                write(store);
                promised.adopted = true;
                Stores.kept(file, "original").stream()
                        .reduce((first, last) -> last)
                        .ifPresent(this::promise);
                for (int action = random.nextInt(ACTIONS); action > 0; action--) {
                    act(store, careless, disk);
                }
                moments.add(new Moment(disk.picture(), promised.copy(), start.boot));
                disk.onStep = () -> {};
                syncSites.addAll(disk.syncSites);
            }
        }
        return moments;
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
                published(store.at(store.compact()));
                promised.files.keySet().removeIf(path -> path.contains("kept") && !path.contains("original"));
                store.erase("", secret);
                promised.erased.add(secret);
            }
            case 0 -> published(store.at(store.publish()));
            case 1 -> published(store.at(store.compact()));
            case 2 -> {
                Pairs.write(careless, "careless" + random.nextLong(), random.nextInt(9000));
                if (random.nextBoolean()) {
                    promised.acknowledged.addAll(Pairs.read(store.snapshot()));
                }
            }
            case 3 -> {
                // A failed fsync, like a power loss, may take no-sync writes with it, so none is left open to that.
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
                promise(out);
            }
            default -> write(store);
        }
    }

    private void write(Store store) {
        String name = "t" + promised.next;
        Pairs.write(store, name, random.nextInt(4) == 0 ? random.nextInt(12_000) : random.nextInt(100));
        promised.acknowledged.add(name);
        promised.next++;
    }

    private void published(Snapshot shown) {
        promised.fileExists = true;
        promised.published.addAll(Pairs.read(shown));
        promised.acknowledged.addAll(promised.published);
    }

    private void noteKept(String warning) {
        Matcher kept = KEPT.matcher(warning);
        if (kept.find()) {
            promise(Path.of(kept.group(1)));
        }
    }

    private void promise(Path written) {
        try {
            promised.files.put(root.relativize(written).toString(), Files.readAllBytes(written));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
