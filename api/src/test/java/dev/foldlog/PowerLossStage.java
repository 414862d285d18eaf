package dev.foldlog;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;

/** Plays a {@link PowerLossScenario} on a {@link SimulatedDisk}, and then cuts the power at each of its steps. */
final class PowerLossStage {
    private record Moment(Node tree, Promised promised, int syncCount) {}

    final Path file;

    private final Path root;
    private final PowerLossScenario scenario;
    private final String skippedSite;
    private final List<Store> openStores = new ArrayList<>();
    private final List<Moment> moments = new ArrayList<>();
    private final Set<String> syncSites = new TreeSet<>();
    private Promised promised;
    private SimulatedDisk disk;

    private PowerLossStage(Path scratch, PowerLossScenario scenario, String skippedSite) throws IOException {
        this.root = scratch.resolve("disk");
        this.file = root.resolve("db.json");
        this.scenario = scenario;
        this.skippedSite = skippedSite;
        this.promised = new Promised(root);
        this.disk = new SimulatedDisk(root, new Node(true), 0, skippedSite);
    }

    /** Plays a scenario. It starts with an open store that has one published transaction, and is all on disk. */
    static PowerLossStage play(Path scratch, PowerLossScenario scenario, String skippedSite) throws Exception {
        PowerLossStage stage = new PowerLossStage(scratch, scenario, skippedSite);
        try {
            Store store = stage.open(stage.options());
            stage.write(store);
            stage.publish(store);
            stage.syncEverything();
            scenario.play(stage, store);
            stage.takePicture();
            stage.syncSites.addAll(stage.disk.syncSites);
        } finally {
            stage.shutDown();
        }
        return stage;
    }

    /** Returns the fsyncs that the scenario met after {@link #startCuttingPower}. */
    Set<String> syncSites() {
        return syncSites;
    }

    /**
     * Checks some power losses at each step, and returns how many that made. The first at each step loses all that was
     * not synced. The last step comes first, because a missing fsync usually shows there.
     */
    int checkLosses(Random random, int lossesPerStep) throws IOException {
        int losses = 0;
        for (int step = moments.size() - 1; step >= 0; step--) {
            Moment moment = moments.get(step);
            // Between two fsyncs, losing all that was not synced always leaves the same disk. So that loss is checked
            // only at the last of those steps, by which most has been promised.
            boolean sameAsNext = step + 1 < moments.size() && moments.get(step + 1).syncCount == moment.syncCount;
            for (int loss = sameAsNext ? 1 : 0; loss < lossesPerStep; loss++, losses++) {
                Node survivor = moment.tree.afterPowerLoss(random, loss == 0 ? 0 : random.nextDouble());
                try (SimulatedDisk restarted = new SimulatedDisk(root, survivor, 1, SyncSite.NONE)) {
                    moment.promised.check(restarted);
                } catch (AssertionError | RuntimeException e) {
                    throw new AssertionError(
                            scenario + ", step " + (step + 1) + " of " + moments.size() + ": " + e.getMessage(), e);
                }
            }
        }
        return losses;
    }

    Promised promised() {
        return promised;
    }

    StoreOptions options() {
        return StoreOptions.defaults().noPublish().disk(disk).onWarning(promised::noteWarning);
    }

    /** Opens a store, which stays open until the scenario ends or is killed, since closing it would sync its writes. */
    Store open(StoreOptions options) {
        Store store = Store.open(file, options);
        openStores.add(store);
        return store;
    }

    void write(Store store) {
        promised.write(store, 10);
        promised.adopted = true;
    }

    void publish(Store store) {
        promised.notePublished(store.at(store.publish()));
    }

    /** Puts all that has been written on disk, as the kernel does after a quiet while. */
    void syncEverything() throws IOException {
        disk.syncEverything();
    }

    /** Ends the set-up. From here on the power is cut at every step. */
    void startCuttingPower() {
        disk.syncSites.clear();
        disk.onStep = this::takePicture;
    }

    /** Goes back to an empty disk, and to nothing promised. */
    void startOver() throws IOException {
        restartFrom(new Node(true));
        promised = new Promised(root);
    }

    /** Kills the process. Nothing is lost, and nothing more reaches the disk. */
    void kill() throws IOException {
        restartFrom(disk.picture());
    }

    /** Runs some work, and kills the process at the first step of it at which the condition holds. */
    void killWhen(Callable<Boolean> condition, Runnable work) throws IOException {
        List<Node> pictures = new ArrayList<>();
        disk.onStep = () -> {
            try {
                if (pictures.isEmpty() && condition.call()) {
                    pictures.add(disk.picture());
                }
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        };
        work.run();
        restartFrom(pictures.get(0));
    }

    private void restartFrom(Node picture) throws IOException {
        shutDown();
        disk = new SimulatedDisk(root, picture, 0, skippedSite);
    }

    private void takePicture() {
        moments.add(new Moment(disk.picture(), promised.copy(), disk.syncCount));
    }

    private void shutDown() throws IOException {
        disk.onStep = () -> {};
        openStores.forEach(Store::close);
        openStores.clear();
        disk.close();
    }
}
