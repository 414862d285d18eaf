package dev.foldlog.cli.command;

import dev.foldlog.internal.base.threads.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A shutdown hook that is installed until this is closed. It decides what happens when a signal ends the process. */
public final class Shutdown implements AutoCloseable {
    private static volatile boolean windingUp;

    private final CompletableFuture<Boolean> requested = new CompletableFuture<>();
    private final Thread hook;

    /** On a signal, runs the action, and lets the process end when the action returns. */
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

    /** On a signal, gives the command at most {@code limit} to finish and to {@link #exit} with its own code. */
    public static Shutdown graceful(Duration limit) {
        return new Shutdown(() -> {}, limit);
    }

    /**
     * Ends the process. During a graceful shutdown it halts, because {@link System#exit} blocks while the shutdown hook
     * runs.
     */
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
