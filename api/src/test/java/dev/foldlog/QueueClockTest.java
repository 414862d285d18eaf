package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueueClockTest {
    @TempDir
    Path directory;

    @Test
    void aWaitingClaimGetsAnItemWhoseLeaseBeganBeforeTheClockWentBack() throws Exception {
        AtomicLong now = new AtomicLong(1_800_000_000_000L);
        Set<Thread> lookedAtClock = ConcurrentHashMap.newKeySet();
        InstantSource time = () -> {
            Instant instant = Instant.ofEpochMilli(now.get());
            lookedAtClock.add(Thread.currentThread());
            return instant;
        };
        try (Store store =
                Store.open(directory.resolve("db.json"), Stores.QUIET.clock(time.withZone(ZoneOffset.UTC)))) {
            WorkQueue<Integer> queue = store.queue("jobs", Integer.class);
            queue.enqueue(7);
            assertThat(queue.claim()).isPresent();
            store.publish();
            FutureTask<List<Claimed<Integer>>> waiting =
                    new FutureTask<>(() -> queue.claim(1, Duration.ofHours(1), Duration.ofMinutes(1)));
            Thread waiter = new Thread(waiting);
            waiter.start();
            Stores.await(
                    "the claim waits",
                    () -> lookedAtClock.contains(waiter) && waiter.getState() == Thread.State.TIMED_WAITING);

            long seq = store.snapshot().seq();
            now.addAndGet(-Duration.ofDays(1).toMillis());
            Stores.await("the lease starts again", () -> store.snapshot().seq() > seq);
            assertThat(queue.status().leased()).isEqualTo(1);
            now.addAndGet(Duration.ofSeconds(30).toMillis());
            assertThat(waiting.get(30, TimeUnit.SECONDS))
                    .extracting(Claimed::attempt)
                    .containsExactly(2L);
        }
    }
}
