package dev.foldlog.testing;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;

/** Runs a check over and over on its own thread. Closing it throws what the check threw. */
public final class Poller implements AutoCloseable {
    /** One run of the check. */
    public interface Check {
        void run() throws Exception;
    }

    private final AtomicLong rounds = new AtomicLong();
    private final FutureTask<Boolean> task;
    private volatile boolean stopped;

    public Poller(Check check) {
        task = new FutureTask<>(() -> {
            do {
                check.run();
                rounds.incrementAndGet();
                Thread.sleep(1);
            } while (!stopped);
            return true;
        });
        new Thread(task, "poller").start();
    }

    public long rounds() {
        return rounds.get();
    }

    @Override
    public void close() throws ExecutionException, InterruptedException {
        stopped = true;
        task.get();
    }
}
