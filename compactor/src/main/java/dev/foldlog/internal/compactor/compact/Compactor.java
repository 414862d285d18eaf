package dev.foldlog.internal.compactor.compact;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.compactor.retain.Archiver;
import dev.foldlog.internal.compactor.retain.Retention;
import dev.foldlog.internal.compactor.share.FileKeeper;
import dev.foldlog.internal.compactor.share.Jobs;
import dev.foldlog.internal.log.DamageCheck;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.writer.commit.Appender;
import java.util.function.Function;

/**
 * The upkeep of a store that is open for writing. Every writing handle has one. Its {@link UpkeepSchedule} works in the
 * background, and the methods here do the same work at once for a caller who asks for it. Thread-safe.
 */
public final class Compactor implements AutoCloseable {
    private final LogReader log;
    private final Projector projector;
    private final Appender writer;
    private final Checkpointer checkpointer;
    private final PublishTiming publishing;
    private final UpkeepSchedule schedule;

    /** Starts the background thread. If {@code publishes} is false, the file is published only on request. */
    public Compactor(
            LogReader log, Projector projector, Appender writer, FileKeeper keeper, Jobs jobs, boolean publishes) {
        this.log = log;
        this.projector = projector;
        this.writer = writer;
        this.checkpointer = new Checkpointer(log, projector, writer);
        this.publishing = new PublishTiming(log, writer, keeper, jobs);
        this.schedule = new UpkeepSchedule(log, writer, keeper, checkpointer, publishes ? publishing : null);
    }

    /**
     * Makes the file current, and returns the seq that it shows.
     *
     * @throws ConflictException if the file holds a save that does not parse
     */
    public long publish() {
        return publishing.now(FileKeeper.Urgency.WAITING);
    }

    /** Like {@link #publish}, but it gives up at once if the job lock is taken, and reports the outcome. */
    public FileKeeper.Published tryPublish() {
        return publishing.tryNow();
    }

    /**
     * Checks the log and the checkpoints for damage, checkpoints the whole log, and publishes. With {@code force}, the
     * publish replaces a save that does not parse.
     */
    public long compact(boolean force) {
        schedule.exclusively(() -> {
            DamageCheck.all(log);
            checkpointer.scrub();
            checkpointer.checkpoint(1);
        });
        return publishing.now(force ? FileKeeper.Urgency.FORCED : FileKeeper.Urgency.WAITING);
    }

    /** Seals the log and compresses all of it. It checkpoints first, since a segment is quicker to read. */
    public void archive() {
        schedule.exclusively(() -> {
            checkpointer.ifDue();
            new Archiver(log).archiveAll();
        });
    }

    /** Runs a prune or an erasure. Both delete every checkpoint, so this writes new ones afterwards. */
    public <T> T retain(Function<Retention, T> change) {
        T result = change.apply(new Retention(log, projector, writer, this::publish));
        schedule.exclusively(checkpointer::leaveShortTail);
        return result;
    }

    /** Stops the background thread, publishes and checkpoints. The writer must be open, with no write pending. */
    @Override
    public void close() {
        schedule.close();
    }
}
