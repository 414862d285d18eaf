package dev.foldlog;

import dev.foldlog.internal.base.threads.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Passes changes to a listener, on a separate thread. Closing the store closes the subscription too. */
public final class Subscription implements AutoCloseable {
    private final CompletableFuture<Long> ended = new CompletableFuture<>();
    private final Thread thread;
    private volatile boolean closed;

    Subscription(Follower follower, Consumer<Change> listener, Consumer<String> warnings) {
        thread = Threads.daemon("foldlog-follower", () -> {
            try (follower) {
                // The interrupt flag is cleared after each batch. A listener may leave it set, and the follower would
                // then return, which would end the subscription without any error.
                follower.run(Long.MAX_VALUE, listener, Thread::interrupted, () -> closed);
                ended.complete(follower.seq());
            } catch (RuntimeException | Error e) {
                warnings.accept("a subscription has stopped: " + e);
                ended.completeExceptionally(e);
            }
        });
        thread.start();
    }

    /**
     * Returns a future that completes when the subscription ends, with the seq up to which it has read the history. It
     * fails with the exception if the listener throws, or if the log cannot be read.
     */
    public CompletableFuture<Long> ended() {
        return ended;
    }

    /** Lets the listener finish its batch, and saves the cursor if there is one. */
    @Override
    public void close() {
        closed = true;
        if (!Thread.currentThread().equals(thread)) {
            Threads.join(thread);
        }
    }
}
