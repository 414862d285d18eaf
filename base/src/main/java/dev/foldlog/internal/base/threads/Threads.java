package dev.foldlog.internal.base.threads;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Starts all of foldlog's threads, and waits for them. The waits ignore an interrupt, because the work that is waited
 * for goes on regardless.
 *
 * <p>There is one rule for failure: no thread dies in silence, and nobody waits for ever on a dead thread.
 *
 * <ul>
 *   <li>A task that computes one result runs in a {@link CompletableFuture}, which passes a failure to the waiter.
 *   <li>A thread that serves others either catches a failure, {@linkplain #report reports} it and goes on, or is made
 *       with an {@code onFailure} that fails those who wait for it.
 *   <li>Whatever else a task throws goes to the JVM's handler for uncaught exceptions, which prints it unless the
 *       application has set a handler of its own.
 * </ul>
 */
public final class Threads {
    private Threads() {}

    /** Returns a thread that is not started yet, and that does not keep the JVM alive. */
    public static Thread daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    /** Like {@link #daemon(String, Runnable)}. If the task throws, {@code onFailure} runs before that is reported. */
    public static Thread daemon(String name, Runnable task, Consumer<Throwable> onFailure) {
        return daemon(name, () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                onFailure.accept(e);
                throw e;
            }
        });
    }

    /** Returns an executor that starts a daemon thread whenever all of its threads are busy. */
    public static ExecutorService pool(String name) {
        return Executors.newCachedThreadPool(task -> daemon(name, task));
    }

    /** Returns an executor that runs its tasks one after another on a daemon thread, which starts with the first. */
    public static ExecutorService single(String name) {
        return Executors.newSingleThreadExecutor(task -> daemon(name, task));
    }

    /** Runs a short task after a delay, on the JDK's shared timer thread, which by itself would hide a failure. */
    public static void after(long delayMillis, Runnable task) {
        CompletableFuture.delayedExecutor(delayMillis, TimeUnit.MILLISECONDS, Threads::survive)
                .execute(task);
    }

    /** Runs one step of a thread that must live on, and reports a failure instead of throwing it. */
    public static void survive(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            report(e);
        }
    }

    /** Gives a failure to the current thread's handler for uncaught exceptions, without ending the thread. */
    public static void report(Throwable failure) {
        Thread thread = Thread.currentThread();
        try {
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        } catch (RuntimeException | Error ignored) {
            // The JVM also ignores what such a handler throws, since there is nobody left to tell.
        }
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
