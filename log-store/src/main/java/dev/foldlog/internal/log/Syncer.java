package dev.foldlog.internal.log;

import dev.foldlog.internal.base.threads.Threads;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the fsyncs of large frames and replies to their callers, in order, on a thread of its own. The committer
 * meanwhile writes the next frames, which then share an fsync. Only the thread that commits adds to it.
 */
final class Syncer implements AutoCloseable {
    /** Each frame that waits keeps its proposals in memory. */
    private static final int MOST_WAITING = 6;

    private final Queue<CompletableFuture<Void>> waiting = new ArrayDeque<>();

    /** Null until it is needed, since a short command would only pay for loading it. */
    private @Nullable ExecutorService thread;

    private volatile CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

    /** Queues the step that ends a commit, and blocks while too many are waiting. */
    void add(Runnable syncAndReply) {
        if (waiting.size() == MOST_WAITING) {
            waiting.remove().join();
        }
        try {
            thread = thread != null ? thread : Threads.single("foldlog-syncer");
            last = CompletableFuture.runAsync(() -> Threads.survive(syncAndReply), thread);
        } catch (OutOfMemoryError noThread) {
            // The frame is in the log, so its callers must be answered all the same.
            awaitIdle();
            syncAndReply.run();
        }
        waiting.add(last);
    }

    boolean isBusy() {
        return !last.isDone();
    }

    /** Waits until all steps that were added have run. Any thread may call this. */
    void awaitIdle() {
        last.join();
    }

    @Override
    public void close() {
        awaitIdle();
        if (thread != null) {
            thread.shutdown();
        }
    }
}
