package dev.foldlog.cli.command;

import dev.foldlog.internal.base.threads.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Says what happens if a signal ends the process while this is open. */
public final class Shutdown implements AutoCloseable {
    private static volatile boolean windingUp;

    private final CompletableFuture<Boolean> requested = new CompletableFuture<>();
    private final Thread hook;

    /** Runs an action, and ends the process when that returns. */
    public Shutdown(Runnable action) {
        this(action, Duration.ZERO);
    }

    private Shutdown(Runnable action, Duration limit) {
        hook = Threads.daemon("foldlog-shutdown", () -> {
            windingUp = !limit.isZero();
            requested.complete(true);
            action.run();
            new CompletableFuture<Boolean>()
                    .completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        });
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Lets the command wind up and {@link #exit} with its own code, for at most {@code limit}. */
    public static Shutdown graceful(Duration limit) {
        return new Shutdown(() -> {}, limit);
    }

    /** Ends the process. After a signal, {@link System#exit} would wait for ever. */
    public static void exit(int code) {
        if (windingUp) {
            Runtime.getRuntime().halt(code);
        }
        System.exit(code);
    }

    public void await() {
        requested.join();
    }

    public boolean requested() {
        return requested.isDone();
    }

    /** Runs an action when the signal comes, or now if it has. */
    @SuppressWarnings("FutureReturnValueIgnored") // The process is ending, so a failure has nowhere to go.
    public void whenRequested(Runnable action) {
        requested.thenRun(action);
    }

    @Override
    public void close() {

        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException expected) {
            // The signal has come, and the hook is running.
        }
    }
}
