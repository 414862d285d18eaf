package dev.foldlog.internal.write;

import dev.foldlog.internal.lock.Patience;
import dev.foldlog.internal.log.Threads;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Completes users' futures away from the thread that commits. */
public final class Notifier implements Executor, AutoCloseable {
    /** How long closing waits for callbacks on the last futures, one of which may be the closer. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final ExecutorService threads =
            Executors.newCachedThreadPool(task -> Threads.daemon("foldlog-notifier", task));

    @Override
    public void execute(Runnable task) {
        threads.execute(task);
    }

    @Override
    public void close() {
        threads.shutdown();
        for (Patience patience = new Patience(GRACE); !threads.isTerminated() && patience.pause(); ) {
            Thread.onSpinWait();
        }
    }
}
