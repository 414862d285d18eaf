package dev.foldlog.internal.log.maintenance;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.archive.Base;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.lock.Holds;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Reads all history, a little at a time, so that damage is found while backups still hold what was lost. Only one
 * writer scrubs at a time. The position is kept in the control file, so the next writer goes on from there. Not
 * thread-safe.
 */
public final class Scrubber implements AutoCloseable {
    private static final long STEP_BYTES = 2 << 20;
    private static final Duration BETWEEN_STEPS = Duration.ofSeconds(1);
    private static final Duration BETWEEN_ROUNDS = Duration.ofMinutes(1);

    private final LogReader log;
    private final StoreDirectory directory;

    private long dueNanos = System.nanoTime() + BETWEEN_STEPS.toNanos();
    private @Nullable Holds turn;
    private Base.@Nullable Reader base;
    private @Nullable LogCursor cursor;
    private @Nullable Control position;
    private long cuts;

    /**
     * Whether this round was resumed from a saved position. The pause between rounds is then skipped, so that it only
     * follows a round that was read from the start.
     */
    private boolean resumed;

    public Scrubber(LogReader log) {
        this.log = log;
        this.directory = log.directory();
    }

    /**
     * Takes a step if one is due.
     *
     * @throws DamagedException if it meets damage
     */
    public void tick() {
        if (System.nanoTime() - dueNanos >= 0) {
            dueNanos = System.nanoTime() + BETWEEN_STEPS.toNanos();
            step();
        }
    }

    /**
     * Takes a step if no writer has taken one for a minute. Short-lived writers close before their first {@link #tick}
     * is due, so without this their store would never be scrubbed.
     */
    public void onClose() {
        long sinceMillis = log.options().clock().millis() - log.get(Control.Field.SCRUBBED_MILLIS);
        if (Math.abs(sinceMillis) > BETWEEN_ROUNDS.toMillis()) {
            step();
        }
    }

    private void step() {
        long headSeq = log.syncedSeq();
        try {
            if (headSeq > 0 && (turn != null || takeTurn())) {
                read(headSeq);
            }
        } catch (NotFoundException | NoSuchFileException pruned) {
            rewind();
        } catch (DamagedException e) {
            rewind();
            // If history was rewritten meanwhile, an erasure or a repair replaced the files under the cursor, and the
            // failure is not damage.
            if (cuts == log.cuts()) {
                throw e;
            }
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.path(), e);
        }
    }

    private boolean takeTurn() throws IOException {
        try {
            turn = Holds.await(directory, Duration.ZERO, Guard.Part.SCRUB);
            return true;
        } catch (LockTimeoutException anotherWriterHasIt) {
            return false;
        }
    }

    private void read(long headSeq) throws IOException {
        if (cursor == null || cuts != log.cuts()) {
            start(headSeq);
        }
        LogCursor reading = requireNonNull(cursor);
        for (long bytes = 0; bytes < STEP_BYTES && (base != null || reading.seq() < headSeq); ) {
            Frame frame = base != null ? base.nextFrame() : reading.next();
            bytes += frame == null ? 0 : frame.length();
            if (frame == null) {
                closeBase();
            }
        }
        boolean through = base == null && reading.seq() >= headSeq;
        Control control = position != null
                ? position
                : Control.openForWriting(directory, log.options().disk());
        position = control;
        control.set(Control.Field.SCRUBBED_SEQ, through ? 0 : reading.seq());
        control.set(Control.Field.SCRUBBED_MILLIS, log.options().clock().millis());
        if (through) {
            rewind();
            dueNanos = resumed ? dueNanos : System.nanoTime() + BETWEEN_ROUNDS.toNanos();
        }
    }

    private void start(long headSeq) throws IOException {
        rewind();
        cuts = log.cuts();
        long baseSeq = log.baseSeq();
        long reachedSeq = log.get(Control.Field.SCRUBBED_SEQ);
        resumed = reachedSeq >= baseSeq && reachedSeq > 0 && reachedSeq < headSeq;
        base = baseSeq == 0 || resumed ? null : new Base.Reader(directory, baseSeq);
        cursor = log.cursorAfter(resumed ? reachedSeq : baseSeq);
    }

    private void rewind() {
        try (LogCursor open = cursor) {
            cursor = null;
            closeBase();
        } catch (IOException e) {
            throw new StoreIoException("close " + directory.archive(), e);
        }
    }

    private void closeBase() throws IOException {
        try (Base.Reader open = base) {
            base = null;
        }
    }

    @Override
    public void close() {
        try (Holds held = turn) {
            turn = null;
            rewind();
        } catch (IOException e) {
            throw new StoreIoException("release " + directory.guard(), e);
        }
    }
}
