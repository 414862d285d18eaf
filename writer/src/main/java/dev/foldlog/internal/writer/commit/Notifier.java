package dev.foldlog.internal.writer.commit;

import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.base.threads.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Completes users' futures away from the thread that commits, since their callbacks may block. */
public final class Notifier implements AutoCloseable {
    /**
     * How long closing waits for callbacks. The wait needs a limit, because a callback may itself be closing the store.
     */
    private static final Duration GRACE = Duration.ofSeconds(1);

    /** After this time a callback counts as blocked. It may be waiting for a later future of the same batch. */
    private static final long STUCK_MILLIS = 20;

    private static final String THREAD_NAME = "foldlog-notifier";

    private final ExecutorService threads = Threads.pool(THREAD_NAME);

    /** Completes a batch in order. If a callback blocks, another thread goes on with the rest. */
    <T> void complete(List<T> batch, Consumer<T> completion) {
        Delivery<T> delivery = new Delivery<>(batch, completion);
        execute(delivery);
        if (batch.size() > 1) {
            delivery.watch(0);
        }
    }

    private final class Delivery<T> implements Runnable {
        private final int size;
        private final Consumer<T> completion;
        private final AtomicInteger taken = new AtomicInteger();

        /** Emptied once every item has been taken, so that the pending timer does not keep the replies in memory. */
        private volatile List<T> batch;

        Delivery(List<T> batch, Consumer<T> completion) {
            this.batch = batch;
            this.size = batch.size();
            this.completion = completion;
        }

        @Override
        public void run() {
            List<T> items = batch;
            for (int next = taken.getAndIncrement(); next < items.size(); next = taken.getAndIncrement()) {
                completion.accept(items.get(next));
            }
            batch = List.of();
        }

        void watch(int takenBefore) {
            Threads.after(STUCK_MILLIS, () -> {
                int takenNow = taken.get();
                if (takenNow < size) {
                    if (takenNow == takenBefore) {
                        execute(this);
                    }
                    watch(takenNow);
                }
            });
        }
    }

    private void execute(Runnable task) {
        try {
            threads.execute(task);
        } catch (RejectedExecutionException closed) {
            Threads.daemon(THREAD_NAME, task).start();
        }
    }

    @Override
    public void close() {
        threads.shutdown();
        for (Patience patience = new Patience(GRACE); !threads.isTerminated() && patience.pause(); ) {
            Thread.onSpinWait();
        }
    }
}
