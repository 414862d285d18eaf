package dev.foldlog.internal.base.threads;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Background threads, and waits that an interrupt must not cut short because the work goes on regardless. */
public final class Threads {
    private Threads() {}

    /** Returns a thread that does not keep the JVM alive. */
    public static Thread daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    /** Waits for a thread to end. The caller's interrupt stays set. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns the future's value, or throws what it failed with. The caller's interrupt stays set. */
    public static <T> T await(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            if (e.getCause() instanceof Error cause) {
                throw cause;
            }
            throw e;
        }
    }
}
