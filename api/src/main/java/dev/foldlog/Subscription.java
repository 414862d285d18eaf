package dev.foldlog;

import dev.foldlog.internal.base.threads.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Changes on their way to a listener, on a thread of their own. Closing the store closes it too. */
public final class Subscription implements AutoCloseable {
    private final CompletableFuture<Long> ended = new CompletableFuture<>();
    private final Thread thread;
    private volatile boolean closed;

    Subscription(Follower follower, Consumer<Change> listener, Consumer<String> warnings) {
        thread = Threads.daemon("foldlog-follower", () -> {
            try (follower) {
                // A listener may leave this thread interrupted, which must not end the subscription in silence.
                follower.run(Long.MAX_VALUE, listener, Thread::interrupted, () -> closed);
                ended.complete(follower.seq());
            } catch (RuntimeException | Error e) {
                warnings.accept("a subscription has stopped: " + e);
                ended.completeExceptionally(e);
            }
        });
        thread.start();
    }

    /** Returns a future of the last seq that was passed on. It fails with what the listener or the log threw. */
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
