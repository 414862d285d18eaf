package dev.foldlog.internal.log;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.control.NamePlate;
import dev.foldlog.internal.log.disk.HardLinks;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.frame.FrameBuilder;
import dev.foldlog.internal.log.lock.AppendLock;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.segment.ChronicleRuntime;
import dev.foldlog.internal.log.segment.NewSegment;
import dev.foldlog.internal.log.segment.SegmentEnd;
import dev.foldlog.internal.log.segment.SegmentId;
import dev.foldlog.internal.log.segment.SegmentReader;
import dev.foldlog.internal.log.segment.SegmentWriter;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Appends to the log, and shares fsyncs with other processes. Each call of {@link #append} is one <em>turn</em>: it
 * takes the append lock, writes at most one frame, and releases the lock. One thread at a time appends, while
 * another may wait for an earlier turn to be durable.
 *
 * <p>Two guards order the work. The append guard covers the end of the log, and the sync guard covers fsyncs (see
 * {@link SharedSync}). A writer that changes segments takes both, in that order.
 */
public final class LogWriter implements AutoCloseable {

    /**
     * How often a writer checks that its store was not deleted or replaced. It also checks whenever it creates the lock
     * file, but under contention it may never be the one that does.
     */
    public static final long LOOK_NANOS = 20_000_000;

    /** The work done under the append lock. */
    public interface Contribution {
        /** Adds transactions to the frame, or none. */
        void fill(FrameBuilder frame);

        /** Is called, still under the lock, if {@link #fill} threw or its frame did not reach the log. */
        default void abandon() {}
    }

    /**
     * The place up to which the log must be on disk before a turn's writes are acknowledged. {@code cuts} is
     * {@link Control.Field#CUTS} at that turn. If the field changes, the seq may have been given to another write.
     */
    public record SyncPoint(long seq, long cuts) {}

    private final StoreDirectory directory;
    private final LogOptions options;
    private final LongSupplier witness;
    private final Guard guard;
    private final Path guardPath;

    private final FrameBuilder builder = new FrameBuilder();
    private @Nullable Shared shared;
    private volatile @Nullable SegmentWriter segment;
    /** The end that this writer's last append left, and {@link Control.Field#CUTS} at that time. */
    private @Nullable SegmentEnd ownEnd;

    private long ownCuts;
    private boolean checkedAtOpen;
    private boolean checkedSealed;
    private boolean onCluster;
    private long lookedNanos;
    private boolean checksLinks;

    /**
     * The parts that live in the control file. They are opened at the first turn, because that file may only be created
     * under the append guard.
     */
    private record Shared(Control control, AppendLock lock, SharedSync sync, NamePlate appendHolder) {}

    LogWriter(StoreDirectory directory, LogOptions options, LongSupplier witness) {
        ChronicleRuntime.requireJvmFlags();
        ChronicleRuntime.load();
        this.directory = directory;
        this.options = options;
        this.witness = witness;
        this.guardPath = directory.guard();
        try {
            this.guard = Guard.open(directory);

        } catch (IOException e) {
            throw new StoreIoException("write to " + directory.path(), e);
        }
    }

    /**
     * Takes a turn, and appends what {@code contribution} puts into the frame. If this throws, nothing was appended,
     * unless the exception says that the outcome is unknown.
     */
    public synchronized SyncPoint append(Contribution contribution) {
        SyncPoint point = null;
        Patience patience = new Patience(options.timeout());
        try {
            if (options.durable()) {
                // A durable write checks every time that the store is in place. The check is cheap next to an fsync,
                // and is made outside the lock.
                LogReader.requireSame(directory, guardPath, guard.identity());
            }
            while (true) {
                try (Guard.Hold hold = guard.await(Guard.Part.APPEND, patience)) {
                    if (hold == null) {
                        throw patience.timedOut(directory.appendLock(), "held by " + guardHolder());
                    }
                    AppendLock.Placement lock = placeLockFile();
                    if (lock != AppendLock.Placement.BUSY) {
                        SegmentEnd end = healthyEnd(lock == AppendLock.Placement.TAKEN_BY_BREAKING, patience);
                        point = take(contribution, end, hold);
                        return point;
                    }
                }
                if (!patience.pause()) {
                    throw patience.timedOut(
                            directory.appendLock(), "held by " + shared().lock().describeHolder());
                }
            }
        } catch (IOException e) {
            throw point != null
                    ? StoreIoException.unconfirmed(String.valueOf(e.getMessage()), e)
                    : new StoreIoException("write to " + directory.path(), e);
        }
    }

    /**
     * Takes a turn that appends nothing. When it returns, every turn that began earlier has ended, and the log has been
     * recovered if it needed that. Returns the end of the log, which may not be on disk yet.
     */
    public SyncPoint barrier() {
        return append(frame -> {});
    }

    /** Returns once the log is on disk up to {@code point}, whether by this process's fsync or by another's. */
    public void awaitDurable(SyncPoint point) {
        awaitDurable(point, true);
    }

    /** If {@code gathers}, the fsync waits a moment for other writers who are expected to append. */
    void awaitDurable(SyncPoint point, boolean gathers) {
        Control control = shared().control();
        SharedSync sync = shared().sync();
        Patience patience = new Patience(options.timeout());
        try {
            while (sync.isPending(point)) {
                if (control.get(Control.Field.SYNC_FAILED) != 0 || !control.current()) {
                    barrier();
                    rest();
                } else if (((gathers && sync.isWorthWaiting() && patience.isYielding())
                                || !sync.trySync(point, segment))
                        && !patience.pause()) {
                    throw sync.timedOut(patience);
                }
            }
        } catch (IOException e) {
            throw StoreIoException.unconfirmed("cannot sync " + directory.log() + ": " + e.getMessage(), e);
        } catch (LockTimeoutException e) {
            throw new LockTimeoutException(e.getMessage() + "; the write may or may not be stored");
        } catch (FoldlogException e) {
            throw StoreIoException.unconfirmed(e.getMessage(), e);
        }
        if (control.get(Control.Field.CUTS) != point.cuts()) {
            throw StoreIoException.unconfirmed(
                    "the end of " + directory.log() + " was lost after a failed fsync", null);
        }
    }

    /**
     * Deletes {@code append.lock} because writing has paused. If another writer is in a turn, the file is left for that
     * writer to delete.
     */
    public synchronized void rest() {
        try {
            if (shared != null) {
                shared.lock().endBurstUnlessInTurn(guard);
            }
        } catch (IOException e) {
            options.warnings().accept(new StoreIoException("remove " + directory.appendLock(), e).getMessage());
        }
    }

    private AppendLock.Placement placeLockFile() throws IOException {
        if (shared == null) {
            LogReader.requireSame(directory, guardPath, guard.identity());
            Control control = Control.openForWriting(directory, options.disk());
            shared = new Shared(
                    control,
                    new AppendLock(directory.appendLock(), control, options.clock(), options.warnings()),
                    new SharedSync(directory, control, guard, options.clock()),
                    control.appendHolder());
        }
        AppendLock.Placement placement = AppendLock.Placement.TAKEN;
        long nowNanos = System.nanoTime();
        if (!shared.lock().burstIsRunning(nowNanos) || Math.abs(nowNanos - lookedNanos) > LOOK_NANOS) {
            lookedNanos = nowNanos;
            checksLinks = true;
            LogReader.requireSame(
                    directory, directory.control(), shared.control().identity());
            LogReader.requireSame(directory, guardPath, guard.identity());
            DamageCheck.requireUnmarked(directory);
            onCluster = directory.isOnCluster();
            placement = shared.lock().burstIsRunning(System.nanoTime())
                    ? placement
                    : shared.lock().startBurst();

            if (segment != null && !segment.stillInPlace()) {
                closeSegment();
            }
        }
        shared.appendHolder().sign(options.clock().millis());
        return placement;
    }

    /**
     * Returns the end of the log, with {@code segment} open and fit to append to. If need be, this first recovers the
     * log or starts a new segment.
     */
    private SegmentEnd healthyEnd(boolean brokeLock, Patience patience) throws IOException {
        Control control = shared().control();
        if (!checkedSealed) {
            DamageCheck.sealed(directory);
            checkedSealed = true;
        }
        SegmentEnd end = endsWhereLeft(control) ? ownEnd : control.end();
        Recovery.Trigger trigger = null;
        if (end == null || !control.current()) {
            trigger = Recovery.Trigger.NEW_EPOCH;
        } else if (control.get(Control.Field.SYNC_FAILED) != 0) {
            trigger = Recovery.Trigger.FAILED_FSYNC;
        } else if (brokeLock || control.get(Control.Field.CHANGING) != 0) {
            trigger = Recovery.Trigger.DEAD_WRITER;
        } else if (!opensAsDescribed(end)) {
            trigger = Recovery.Trigger.MISMATCH;
        } else if (!isFull(end) && !isLinkedElsewhere(end)) {
            return end;
        }
        try (Guard.Hold hold = shared().sync().awaitGuard(patience)) {
            if (trigger == null && !shared().sync().syncHead(segment)) {
                trigger = Recovery.Trigger.FAILED_FSYNC;
            }
            closeSegment();
            end = trigger == null ? roll(requireNonNull(end)) : recover(trigger);
        }
        SegmentId id = end.last().segment();
        segment = new SegmentWriter(options.disk(), id.directory(directory.log()), id);
        return end;
    }

    /** Returns whether nobody has changed the log since this writer did, so that its end need not be read again. */
    private boolean endsWhereLeft(Control control) {
        return ownEnd != null
                && control.get(Control.Mark.HEAD) == ownEnd.last().seq()
                && control.get(Control.Field.GENERATION)
                        == ownEnd.last().segment().generation()
                && control.get(Control.Field.CUTS) == ownCuts;
    }

    private boolean isFull(SegmentEnd end) {
        return end.last().endOffset() >= options.segmentBytes()
                && end.last().seq() >= end.last().segment().firstSeq();
    }

    /**
     * Returns whether the segment also belongs to a copy that was made with hard links. Such a segment is sealed,
     * because an append would change the copy too.
     */
    private boolean isLinkedElsewhere(SegmentEnd end) throws IOException {
        boolean due = checksLinks;
        checksLinks = false;
        return due && HardLinks.isShared(end.last().segment().file(directory.log()));
    }

    private boolean opensAsDescribed(SegmentEnd end) throws IOException {
        SegmentId id = end.last().segment();
        if (segment == null || !segment.id().equals(id)) {
            closeSegment();
            try (SegmentReader reader = new SegmentReader(directory.log(), id)) {
                if (!reader.resumeAt(end.last())
                        || !(checkedAtOpen || DamageCheck.newestEndsAt(directory, end, witness.getAsLong()))
                        || !id.hasMetadata(directory.log())) {
                    return false;
                }
            } catch (NoSuchFileException e) {
                return false;
            }
            checkedAtOpen = true;
            segment = new SegmentWriter(options.disk(), id.directory(directory.log()), id);
        }
        return segment.headerCrc() == end.headerCrc();
    }

    /**
     * Starts the next segment. The caller has synced the old one. If this stops midway, the next turn finds
     * {@code CHANGING} set, and recovers.
     */
    private SegmentEnd roll(SegmentEnd end) throws IOException {
        Control control = shared().control();
        control.set(Control.Field.CHANGING, 1);
        long generation = end.last().segment().generation() + 1;
        try (NewSegment next = new NewSegment(
                options.disk(), directory.log(), generation, end.last().tip())) {
            SegmentEnd installed = next.install();
            control.reset(installed);
            return installed;
        }
    }

    private SegmentEnd recover(Recovery.Trigger trigger) throws IOException {
        return new Recovery(directory, options, shared().control()).run(trigger, witness.getAsLong());
    }

    private SyncPoint take(Contribution contribution, SegmentEnd end, Guard.Hold hold) throws IOException {
        Control control = shared().control();
        SegmentWriter open = requireNonNull(segment);
        boolean appended = false;
        try {
            contribution.fill(builder.start(end.last().tip(), options.clock().millis()));
            if (!builder.isEmpty()) {
                if (onCluster && !builder.appliesTopic()) {
                    throw new StoreIoException(
                            directory.file() + " has moved onto a Kafka topic since it was opened; open it again");
                }
                Frame frame = builder.finish(control.get(Control.Mark.SYNCED));
                hold.requireHeld();
                long zeroedTo = open.reserve(end, frame, options.durable());
                control.set(Control.Field.CHANGING, 1);
                try {
                    SegmentEnd next = open.append(frame, zeroedTo);
                    hold.requireHeld();
                    control.setEnd(next);
                    ownEnd = next;
                    ownCuts = control.get(Control.Field.CUTS);
                } catch (IOException e) {
                    throw StoreIoException.unconfirmed(String.valueOf(e.getMessage()), e);
                }
                control.set(Control.Field.CHANGING, 0);
            }
            appended = true;
        } finally {
            if (!appended) {
                contribution.abandon();
            }
        }
        if (!options.durable()) {
            control.set(Control.Mark.UNSYNCED_ACK, builder.seq());
        } else {
            shared().sync().countTurn();
        }
        return new SyncPoint(builder.seq(), control.get(Control.Field.CUTS));
    }

    private String guardHolder() throws IOException {
        Control control = Control.openForReading(directory, options.disk());
        return control == null
                ? "a process that is creating the store"
                : control.appendHolder().describe();
    }

    private Shared shared() {
        return requireNonNull(shared);
    }

    private void closeSegment() throws IOException {
        try (SegmentWriter open = segment) {
            segment = null;
        }
    }

    @Override
    public void close() {
        rest();
        try (guard) {
            closeSegment();
        } catch (IOException e) {
            throw new StoreIoException("close " + directory.path(), e);
        }
    }
}
