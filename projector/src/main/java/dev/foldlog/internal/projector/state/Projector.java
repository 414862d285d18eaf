package dev.foldlog.internal.projector.state;

import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.checkpoint.DamagedCheckpointException;
import dev.foldlog.internal.projector.entry.Layer;
import dev.foldlog.internal.projector.history.History;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.range.RangeLayer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The state of the store for one open handle. A reader gets a snapshot without waiting, unless the log has new
 * transactions that must be folded first.
 */
public final class Projector implements AutoCloseable {
    /** Fewer transactions are quickly replayed, unless they fill a segment. */
    private static final long SHORTEST_SEARCH = 50_000;

    private final LogReader log;
    private final Set<Path> unusable = ConcurrentHashMap.newKeySet();

    /** Guards {@code fold}. It is held for one frame or one leap at a time, so that others get turns in a long catch-up. */
    private final ReentrantLock lock = new ReentrantLock();

    private @Nullable Fold fold;
    private volatile FoldedState latest = FoldedState.empty();
    private volatile long cuts;
    private volatile boolean searched;
    private volatile @Nullable RecentLayout recentLayout;

    private record RecentLayout(FoldedState of, Layout layout) {}

    /**
     * What a checkpoint is made from.
     *
     * @param shared the store's checkpoints that are in use
     * @param layers those checkpoints, then the spills and the overlay, up to {@code last}
     * @param tailBytes the size of the spills and the overlay
     * @param cuts the value of {@link LogReader#cuts} when this was folded
     * @param rest if the log goes on for long after {@code last}, this reads that part as one more layer
     */
    public record Material(
            List<Checkpoint> shared,
            List<Layer> layers,
            Bookmark last,
            long tailBytes,
            long cuts,
            @Nullable Supplier<RangeLayer> rest) {}

    public Projector(LogReader log) {
        this.log = log;
    }

    /** Returns the state after every write acknowledged so far. */
    public View current() {
        return current(System.nanoTime());
    }

    /** Like {@link #current()}, for a caller who has just read the clock. */
    public View current(long nowNanos) {
        return new HealingView(this, reach(log.visibleSeq(nowNanos)));
    }

    /** Returns the state after every write appended so far; see {@link LogReader#appendedSeq}. */
    public View appended() {
        long settled = log.visibleSeq();
        return new HealingView(this, reach(log.appendedSeq(), settled));
    }

    /** Returns acknowledged state that is folded already, and so may be behind the log. */
    public View recent() {
        long folded = latest.seq();
        return folded == 0 ? current() : new HealingView(this, reach(Math.min(folded, log.acknowledgedSeq())));
    }

    /** Returns the layout of {@link #recent}. */
    @SuppressWarnings("ReferenceEquality") // A cache: a miss only costs time.
    public Layout recentLayout() {
        FoldedState folded = latest;
        RecentLayout known = recentLayout;
        if (known != null && known.of == folded && cuts == log.cuts()) {
            return known.layout;
        }
        View view = recent();
        Layout layout = view.layout();
        recentLayout = view.seq() == folded.seq() ? new RecentLayout(folded, layout) : null;
        return layout;
    }

    /**
     * Like {@link #at}, but if the replay would be long it is put off. Single records are found by searching the log
     * instead, which the key filters of the archives make fast.
     */
    public View lazilyAt(long seq) {
        if (latest.seq() > 0 && latest.state().baseSeq() <= seq && cuts == log.cuts()) {
            return at(seq);
        }
        try (Replay replay = replayFrom(seq)) {
            FoldedState start = replay.reached();
            return isFar(start.seq(), seq)
                    ? new SearchingView(new HealingView(this, start), new History(log), seq, () -> at(seq))
                    : new HealingView(this, replay.advanceTo(seq));
        }
    }

    /**
     * Like {@link #current(long)}, for reading one record at once. A stream of writes leaves a long tail. If nothing has
     * been read yet, that tail is searched, so that a command which reads one record never has to fold it.
     */
    public View currentForOneRecord(long nowNanos) {
        if (latest.seq() > 0) {
            return current(nowNanos);
        }
        long seq = log.visibleSeq(nowNanos);
        withFold(open -> {});
        FoldedState start = latest;
        if (start.seq() != start.state().baseSeq() || !isFar(start.seq(), seq) || searched) {
            return current(nowNanos);
        }
        searched = true;
        return new SearchingView(new HealingView(this, start), new History(log), seq, () -> {
            View later = current();
            return seq < log.baseSeq() ? later : at(seq);
        });
    }

    private boolean isFar(long fromSeq, long toSeq) {
        return toSeq - fromSeq >= SHORTEST_SEARCH || (toSeq > fromSeq && log.filesBetween(fromSeq, toSeq) > 0);
    }

    /** Returns the state at a seq that is visible. */
    public View at(long seq) {
        return new HealingView(this, snapshotAt(seq));
    }

    FoldedState snapshotAt(long seq) {
        if (latest.seq() > 0 && latest.state().baseSeq() <= seq) {
            FoldedState near = reach(seq, Math.min(seq, log.acknowledgedSeq()));
            if (near.seq() == seq) {
                return near;
            }
        }
        try (Replay replay = replayFrom(seq)) {
            return replay.advanceTo(seq);
        }
    }

    /** Starts a replay that can show every seq from this one on. */
    public Replay replayFrom(long seq) {
        return new Replay(new Fold(log, seq, unusable, true));
    }

    private FoldedState reach(long seq) {
        return reach(seq, seq);
    }

    /** Returns the state at {@code seq}, or at the checkpoints' end if that is later. */
    private FoldedState reach(long seq, long settledSeq) {
        while (true) {
            boolean uncut = cuts == log.cuts();
            FoldedState snapshot = latest;
            if (uncut && snapshot.seq() >= seq) {
                State state = snapshot.state();
                return snapshot.seq() == seq ? snapshot : new FoldedState(state, Math.max(seq, state.baseSeq()));
            }
            withFold(open -> {
                if (open.snapshot().seq() < seq) {
                    open.step(settledSeq);
                }
            });
        }
    }

    /** Folds what has been acknowledged, so that little is left to do under the append lock. */
    public void catchUp() {
        long settled = log.acknowledgedSeq();
        reach(settled);
        if (latest.state().overlayBytes() > Fold.CHECKPOINT_BYTES) {
            withFold(open -> {
                while (open.overfull() && open.cursorSeq() < settled) {
                    open.step(settled);
                }
                if (open.overfull()) {
                    open.relieve(settled);
                }
            });
        }
    }

    /** The state at the very end of the log, to which the holder of the append lock adds what it decides. */
    public interface Head {
        FoldedState snapshot();

        void add(List<Event> events);
    }

    /**
     * Runs {@code decision} on the state at {@code headSeq}. The caller holds the append lock. If the events that the
     * decision adds do not reach the log, the caller must call {@link #forget} before releasing that lock.
     */
    public void atHead(long headSeq, Consumer<Head> decision) {
        withFold(open -> {
            while (open.snapshot().seq() < headSeq) {
                open.step(log.acknowledgedSeq());
            }
            if (open.snapshot().seq() > headSeq) {
                throw log.directory()
                        .damaged("the log ends at seq " + headSeq + ", but seq "
                                + open.snapshot().seq() + " was read from it before");
            }
            try {
                decision.accept(open);
            } catch (DamagedCheckpointException e) {
                open.discard(e);
            }
        });
    }

    /** Drops all that was folded since the checkpoints. */
    public void forget() {
        lock.lock();
        try {
            latest = FoldedState.empty();
            if (fold != null) {
                fold.close();
                fold = null;
            }
        } finally {
            lock.unlock();
        }
    }

    /** Stops using a checkpoint. */
    public void discard(DamagedCheckpointException damage) {
        withFold(open -> open.discard(damage));
    }

    /** Moves onto the store's newest checkpoints. */
    public void rebase() {
        withFold(open -> open.rebase(Long.MAX_VALUE));
    }

    /** Returns whether a checkpoint was found damaged, or to belong to another history. */
    public boolean isUnusable(Path checkpoint) {
        return unusable.contains(checkpoint);
    }

    /** Allows a checkpoint to be used again, after its file was written anew. */
    public void trust(Path checkpoint) {
        unusable.remove(checkpoint);
    }

    /**
     * Returns what the next checkpoint should be made from, or null for an empty log. It first folds to the end of
     * the log, or until there is enough for a checkpoint, unless the end is far enough for a {@link RangeLayer}.
     */
    public @Nullable Material material() {
        long settled = log.acknowledgedSeq();
        List<Material> found = new ArrayList<>();
        while (found.isEmpty() && settled > 0) {
            withFold(open -> {
                State state = open.snapshot().state();
                Bookmark last = open.bookmark();
                boolean full = state.overlayBytes() > Fold.CHECKPOINT_BYTES
                        && open.cursorSeq() >= open.snapshot().seq();
                boolean far = open.isBehind(settled, log.options().segmentBytes() / 16);
                if (last == null || (last.seq() < settled && !full && !far)) {
                    open.step(settled);
                    return;
                }
                List<Layer> layers = state.layers(last.seq());
                long spilled = layers.subList(open.sharedCount(), layers.size() - 1).stream()
                        .mapToLong(Layer::sizeBytes)
                        .sum();
                List<Checkpoint> shared = state.checkpoints().subList(0, open.sharedCount());
                found.add(new Material(
                        shared,
                        layers,
                        last,
                        spilled + state.overlayBytes(),
                        cuts,
                        far ? open.rangeTo(settled) : null));
            });
        }
        return found.isEmpty() ? null : found.get(0);
    }

    /** Returns the size of the tail at which a checkpoint is due while writing goes on. */
    public static long checkpointBytes() {
        return Fold.CHECKPOINT_BYTES;
    }

    private void withFold(Consumer<Fold> work) {
        lock.lock();
        try {
            long now = log.cuts();
            if (now != cuts) {
                forget();
                cuts = now;
            }
            Fold open = fold != null ? fold : new Fold(log, Long.MAX_VALUE, unusable, false);
            fold = open;
            try {
                work.accept(open);
            } finally {
                latest = open.snapshot();
                recentLayout = null;
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        forget();
    }
}
