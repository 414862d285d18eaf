package dev.foldlog.internal.compactor.compact;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.compactor.retain.Archiver;
import dev.foldlog.internal.compactor.share.FileKeeper;
import dev.foldlog.internal.log.DamageCheck;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.maintenance.Scrubber;
import dev.foldlog.internal.writer.commit.Appender;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs a writer's upkeep on a background thread, and once more at close: it takes in edits, checkpoints, archives,
 * checks old log for damage, and publishes.
 *
 * <p>A task that fails gives a warning, and the other tasks still run. No caller gets an exception, because every
 * acknowledged write is already safe in the log.
 */
final class UpkeepSchedule {
    /** The pause between rounds. It is short enough that followers hear of an edit within a tenth of a second. */
    private static final Duration TICK = Duration.ofMillis(40);

    /** How much the writer may append during one round before it is slowed down to let the upkeep catch up. */
    private static final long HEAD_START_BYTES = 1 << 30;

    private final LogReader log;
    private final Appender writer;
    private final FileKeeper keeper;
    private final Checkpointer checkpointer;
    private final @Nullable PublishTiming publishing;
    private final Archiver archiver;
    private final Scrubber scrubber;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final Thread thread = Threads.daemon("foldlog-compactor", this::run);

    /** Lets one task run at a time. It guards {@link #lastProblem}, and what the tasks remember between rounds. */
    private final ReentrantLock work = new ReentrantLock();

    private String lastProblem = "";

    /** Starts the thread. {@code publishing} is null for a handle that publishes only on request. */
    UpkeepSchedule(
            LogReader log,
            Appender writer,
            FileKeeper keeper,
            Checkpointer checkpointer,
            @Nullable PublishTiming publishing) {
        this.log = log;
        this.writer = writer;
        this.keeper = keeper;
        this.checkpointer = checkpointer;
        this.publishing = publishing;
        this.archiver = new Archiver(log);
        this.scrubber = new Scrubber(log);
        thread.start();
    }

    private void run() {
        try {
            while (!closing.await(TICK.toNanos(), TimeUnit.NANOSECONDS)) {
                writer.allow(HEAD_START_BYTES);
                orWarn(() -> keeper.takeInEdits(null));
                orWarn(checkpointer::tick);
                orWarn(() -> archiver.tick(writer.writtenBytes(), checkpointer.writtenToSeq()));
                orWarn(scrubber::tick);
                orWarn(this::publishIfDue);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void publishIfDue() {
        if (publishing != null && publishing.ifDue(this::seqToPublish)) {
            lastProblem = "";
            checkpointer.afterPublish();
        }
    }

    private long seqToPublish() {
        orWarn(checkpointer::beforePublish);
        return checkpointer.seqToPublish();
    }

    /** Stops the thread, and does the last round of upkeep on the caller's. */
    void close() {
        closing.countDown();
        Threads.join(thread);
        // Otherwise the publish would fold a long tail in private, and the checkpoint after it would do so again.
        orWarn(checkpointer::ifDue);
        if (publishing != null) {
            orWarn(publishing::atClose);
        }
        orWarn(checkpointer::leaveShortTail);
        orWarn(archiver::onClose);
        orWarn(() -> {
            try (scrubber) {
                scrubber.onClose();
            }
        });
    }

    /** Runs a task on the caller's thread while no other task runs. Its failure goes to the caller. */
    void exclusively(Runnable task) {
        work.lock();
        try {
            task.run();
        } finally {
            work.unlock();
        }
    }

    /** Runs a task, and turns its failure into a warning. A problem that recurs in every round is reported once. */
    private void orWarn(Runnable task) {
        exclusively(() -> {
            try {
                task.run();
            } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
                String problem = diagnose(e);
                if (!problem.equals(lastProblem)) {
                    log.options().warnings().accept(problem + " (the file may lag behind its log)");
                }
                lastProblem = problem;
            }
        });
    }

    /**
     * Returns the text of the warning. If the failure is damage, this also marks the store as damaged, which stops all
     * writers. If the store was deleted or replaced under this handle, that is the real cause and is reported instead.
     */
    private String diagnose(Throwable failure) {
        try {
            if (failure instanceof DamagedException damage) {
                DamageCheck.mark(log, damage);
            }
            log.requireInPlace();
        } catch (StoreIoException replaced) {
            return replaced.getMessage();
        }
        return failure instanceof FoldlogException known ? known.getMessage() : "the compactor failed: " + failure;
    }
}
