package dev.foldlog.bench.work;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Runs one task on several threads. */
final class Parallel {
    interface Task {
        long run(int thread) throws Exception;
    }

    private Parallel() {}

    static long sum(int threads, Task task) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            long sum = 0;
            for (Future<Long> part : pool.invokeAll(IntStream.range(0, threads)
                    .<Callable<Long>>mapToObj(thread -> () -> task.run(thread))
                    .toList())) {
                sum += part.get();
            }
            return sum;
        } finally {
            pool.shutdown();
        }
    }
}
