package dev.foldlog.internal.projector.state;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.checkpoint.Checkpoints;
import dev.foldlog.internal.projector.checkpoint.DamagedCheckpointException;
import dev.foldlog.internal.projector.entry.Layer;
import dev.foldlog.internal.projector.range.RangeLayer;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Folds the log into state, starting from the checkpoints that reach furthest. Memory is bounded: when the overlay
 * grows large, the fold moves onto newer checkpoints if there are any, and otherwise writes the overlay to a
 * {@link Spill}. A fold that is far behind does not fold each event, but leaps ahead by a {@link RangeLayer}. Not
 * thread-safe.
 */
final class Fold implements Projector.Head, AutoCloseable {
    /** The overlay's size at which a checkpoint is due. */
    static final long CHECKPOINT_BYTES = Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 16);

    private static final int PREFETCHED_TRANSACTIONS = 64;

    private final LogReader log;
    private final long checkpointCeiling;
    private final Set<Path> unusable;
    private final TransactionDecoder decoder = new TransactionDecoder();
    /**
     * Whether this fold serves a {@link Replay}. It then stops at exactly the seq asked for, even within a frame, and
     * keeps no earlier values of records.
     */
    private final boolean exact;

    private final long checkpointBytes;
    private @Nullable Frame unfinished;
    private State state = new State(List.of());
    private LogCursor cursor;
    private @Nullable Bookmark base;
    /** How many of the state's checkpoints are the store's; the rest are spills. */
    private int sharedCount;
    /**
     * The last seq in the state. It is ahead of the cursor when this process has decided transactions, because those
     * are folded without being read back from the log.
     */
    private long foldedSeq;

    private long lookForCheckpointsAtBytes;

    /** The mean size of a transaction in the last frame, from which the distance to a seq is guessed. */
    private long transactionBytes;

    /** No leap is tried before this seq, because the last try came to nothing. */
    private long walkToSeq;
    /**
     * Starts a fold that uses no checkpoint past {@code checkpointCeiling}, and none in {@code unusable}. It adds to
     * that set each checkpoint that it finds it cannot use.
     */
    Fold(LogReader log, long checkpointCeiling, Set<Path> unusable, boolean exact) {
        this.exact = exact;
        this.checkpointBytes = exact ? Runtime.getRuntime().maxMemory() / 10 : CHECKPOINT_BYTES;
        this.log = log;
        this.checkpointCeiling = checkpointCeiling;
        this.unusable = unusable;
        this.cursor = log.cursorAfter(0);
        restart();
    }

    @Override
    public FoldedState snapshot() {
        return new FoldedState(state, foldedSeq);
    }

    StoreDirectory directory() {
        return log.directory();
    }

    int sharedCount() {
        return sharedCount;
    }

    /** Returns the last frame boundary that the cursor has passed, or null at the start of the log. */
    @Nullable
    Bookmark bookmark() {
        return cursor.bookmark() != null ? cursor.bookmark() : base;
    }

    /**
     * Folds the next frame, or shrinks the overlay if that is due. Nothing past {@code settledSeq} goes into a spill,
     * because readers must still be able to see that seq, and a spill holds only its last state.
     */
    void step(long settledSeq) {
        try {
            if (unfinished == null
                    && state.overlayBytes() > lookForCheckpointsAtBytes
                    && cursor.seq() >= Math.min(foldedSeq, settledSeq)
                    && relieve(settledSeq)) {
                return;
            }
            if (isBehind(settledSeq, leapBytes()) && (rebase(settledSeq) || leap(settledSeq))) {
                return;
            }
            Frame frame = unfinished != null ? unfinished : cursor.next();
            transactionBytes = frame.length() / frame.count();
            long lastSeq = exact ? settledSeq : Long.MAX_VALUE;
            List<List<Event>> group = new ArrayList<>();
            long afterSeq = foldedSeq;
            frame.forEachBody((seq, timeMillis, from, to) -> {
                if (seq > afterSeq && seq <= lastSeq) {
                    group.add(decoder.events(frame.array(), from, to));
                    if (group.size() == PREFETCHED_TRANSACTIONS) {
                        state.prefetch(group);
                        group.forEach(this::add);
                        group.clear();
                    }
                }
            });
            group.forEach(this::add);
            unfinished = frame.lastSeq() > lastSeq ? frame : null;
        } catch (NotFoundException pruned) {
            restart();
        } catch (DamagedCheckpointException e) {
            discard(e);
        } catch (RuntimeException | Error e) {
            restart(); // Half a frame may have been folded.
            throw e;
        }
    }

    private long leapBytes() {
        return Math.min(CHECKPOINT_BYTES, log.options().segmentBytes() / 2);
    }

    /** Returns whether the fold stands at the end of a frame, and seems to be more than {@code bytes} before a seq. */
    boolean isBehind(long seq, long bytes) {
        return (seq - foldedSeq) * transactionBytes > bytes
                && foldedSeq >= walkToSeq
                && cursor.seq() == foldedSeq
                && cursor.bookmark() != null;
    }

    /**
     * Returns a reader of the range that follows this fold, which must be {@linkplain #isBehind behind}. It may run on
     * any thread, while the fold goes on.
     */
    Supplier<RangeLayer> rangeTo(long lastSeq) {
        State below = state;
        Bookmark start = requireNonNull(cursor.bookmark());
        return () -> RangeLayer.read(log, start, lastSeq, (name, key) -> below.positionOf(name, key, start.seq()));
    }

    /** Spills the overlay with a range of the log on top. Returns false if the range is too short to be worth that, or
     * the spill cannot be written. */
    private boolean leap(long settledSeq) {
        try (RangeLayer range = rangeTo(settledSeq).get()) {
            if (range.logBytes() < leapBytes() / 4) {
                walkToSeq = Math.max(range.last().seq(), foldedSeq + 1);
                return false;
            }
            List<Layer> layers = state.layers(foldedSeq);
            layers.add(range);
            List<Checkpoint> stack;
            try {
                stack = spilled(layers, range.last());
            } catch (StoreIoException noTemporaryFile) {
                // Folding each event needs no temporary file until the heap runs short.
                walkToSeq = settledSeq;
                return false;
            }
            if (resume(range.last())) {
                replace(stack, sharedCount);
            } else {
                restart();
            }
            return true;
        }
    }

    /** Folds the next transaction. */
    @Override
    public void add(List<Event> events) {
        state.fold(foldedSeq + 1, events);
        foldedSeq++;
    }

    /** Stops using a damaged checkpoint, and starts again without it. */
    void discard(DamagedCheckpointException damage) {
        markUnusable(damage);
        restart();
    }

    private void markUnusable(DamagedCheckpointException damage) {
        if (unusable.add(damage.file())) {
            log.options().warnings().accept(damage.getMessage() + "; reading the log instead");
        }
    }

    /** Drops the overlay, and starts again from the store's checkpoints. */
    void restart() {
        while (true) {
            long baseSeq = log.baseSeq();
            if (baseSeq > checkpointCeiling && checkpointCeiling > 0) {
                throw LogCursor.pruned(log.directory(), baseSeq);
            }
            cursor.close();
            cursor = log.cursorAfter(baseSeq);
            replace(List.of(), 0);
            try {
                if (!rebase(Long.MAX_VALUE) && baseSeq > 0) {
                    replace(List.of(BaseLayer.load(log.directory(), baseSeq)), 0);
                }
                return;
            } catch (IOException e) {
                if (log.baseSeq() == baseSeq) {
                    throw new StoreIoException("read " + log.directory().archive(), e);
                }
            }
        }
    }

    /**
     * Moves onto the store's checkpoints, if they differ from those in use and reach at least as far. Returns whether
     * it did.
     */
    boolean rebase(long ceilingSeq) {
        while (true) {
            try {
                List<Path> files =
                        Checkpoints.chain(log.directory(), Math.min(ceilingSeq, checkpointCeiling), unusable);
                List<Checkpoint> inUse = state.checkpoints().subList(0, sharedCount);
                if (files.isEmpty()
                        || files.equals(inUse.stream().map(Checkpoint::file).toList())) {
                    return false;
                }
                List<Checkpoint> chain = new ArrayList<>();
                for (Path file : files) {
                    chain.add(open(file));
                }
                Checkpoint newest = chain.get(chain.size() - 1);
                if (newest.last().seq() < state.baseSeq()) {
                    return false;
                }
                if (resume(newest.last())) {
                    replace(chain, chain.size());
                    return true;
                }
                unusable.add(newest.file());
            } catch (DamagedCheckpointException e) {
                markUnusable(e);
            } catch (NoSuchFileException e) {
                // The file was merged into another checkpoint since it was listed, or it is a dangling link.
                unusable.add(Path.of(requireNonNull(e.getFile())));
            } catch (IOException e) {
                throw new StoreIoException("read " + log.directory().checkpoints(), e);
            }
        }
    }

    private Checkpoint open(Path file) throws IOException {
        for (Checkpoint open : state.checkpoints()) {
            if (open.file().equals(file)) {
                return open;
            }
        }
        return Checkpoints.open(log.directory(), file);
    }

    private boolean resume(Bookmark bookmark) {
        LogCursor resumed = log.cursorAfter(0);
        boolean found = false;
        try {
            found = resumed.resumeAt(bookmark);
        } catch (DamagedException | NotFoundException e) {
            // The checkpoint is not used. If the log is damaged, a replay without the checkpoint meets the damage again
            // and reports it. Otherwise the checkpoint is from before a prune.
        } finally {
            (found ? cursor : resumed).close();
        }
        cursor = found ? resumed : cursor;
        return found;
    }

    private void replace(List<Checkpoint> checkpoints, int shared) {
        state = new State(checkpoints, !exact);
        sharedCount = shared;
        foldedSeq = state.baseSeq();
        base = checkpoints.isEmpty()
                ? null
                : checkpoints.get(checkpoints.size() - 1).last();
        lookForCheckpointsAtBytes = checkpointBytes;
        unfinished = null;
    }

    /** Returns whether the overlay is large enough that {@link #step} should be called even with nothing to fold. */
    boolean overfull() {
        return state.overlayBytes() > 2 * checkpointBytes && state.overlayBytes() > lookForCheckpointsAtBytes;
    }

    /** Shrinks the overlay if it can, and returns whether it did. */
    boolean relieve(long settledSeq) {
        lookForCheckpointsAtBytes = state.overlayBytes() + checkpointBytes / 4;
        if (rebase(settledSeq)) {
            return true;
        }
        Bookmark last = cursor.bookmark();
        if (state.overlayBytes() < 2 * checkpointBytes
                || last == null
                || last.seq() > settledSeq
                || last.seq() <= state.baseSeq()) {
            return false;
        }
        replace(spilled(state.layers(last.seq()), last), sharedCount);
        return true;
    }

    /** Returns the checkpoints with one more, which holds the layers on top of them and perhaps earlier spills. */
    private List<Checkpoint> spilled(List<Layer> layers, Bookmark last) {
        int wanted = sharedCount == 0
                ? Checkpoints.mergeAllFrom(layers)
                : sharedCount + Checkpoints.mergeFrom(layers.subList(sharedCount, layers.size()));
        int from = Math.min(wanted, state.checkpoints().size());
        List<Checkpoint> stack = new ArrayList<>(state.checkpoints().subList(0, from));
        long firstSeq = from == 0 ? 1 : stack.get(from - 1).last().seq() + 1;
        List<Layer> merged = layers.subList(from, layers.size());
        // Only the lowest spill may stay in the heap, so that there is never more than one.
        boolean small = from == sharedCount
                && merged.stream().mapToLong(Layer::sizeBytes).sum() < CHECKPOINT_BYTES / 2;
        stack.add(small ? Spill.inHeap(merged, firstSeq, last) : Spill.write(merged, firstSeq, last));
        return stack;
    }

    long cursorSeq() {
        return cursor.seq();
    }

    @Override
    public void close() {
        cursor.close();
    }
}
