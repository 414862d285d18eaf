package dev.foldlog.internal.base.threads;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/**
 * Runs tasks on all cores, and gives back their results in the order in which they were added. One thread adds and
 * takes. Threads are started only once tasks are added.
 */
public final class InOrder<T> implements AutoCloseable {
    /** Each waiting task holds a buffer or two, so their number stays small even on a large machine. */
    private static final int MOST_TASKS = Math.min(8, 3 * Runtime.getRuntime().availableProcessors());

    private final ExecutorService threads;
    private final Queue<CompletableFuture<T>> results = new ArrayDeque<>();

    public InOrder(String threadName) {
        this.threads = Threads.pool(threadName);
    }

    /** Returns whether the caller should {@link #take} a result before it adds another task. */
    public boolean isFull() {
        return results.size() >= MOST_TASKS;
    }

    public boolean isEmpty() {
        return results.isEmpty();
    }

    public void add(Supplier<T> task) {
        results.add(CompletableFuture.supplyAsync(task, threads));
    }

    /** Waits for the oldest task, and returns its result. If it failed, this drops the later ones too, and throws. */
    public T take() {
        try {
            return Threads.await(results.remove());
        } catch (RuntimeException | Error e) {
            clear();
            throw e;
        }
    }

    /** Waits for the tasks that were added, and drops their results and their failures. */
    public void clear() {
        while (!results.isEmpty()) {
            results.remove().handle((result, failure) -> true).join();
        }
    }

    @Override
    public void close() {
        clear();
        threads.shutdown();
    }
}
