package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.LockTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A thread that waits for others can be interrupted, and closing the store frees it. */
class EndingWaitsTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

    enum Wait {
        CLAIM,
        HEAD,
        FOLLOWER,
        LOCK
    }

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void anInterruptEndsAWaitAndStaysSet(Wait wait) throws Exception {
        assertThat(interruptedAfter(wait, (store, waiter) -> waiter.interrupt()))
                .isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void closingTheStoreEndsAWait(Wait wait) throws Exception {
        assertThat(interruptedAfter(wait, (store, waiter) -> store.close())).isFalse();
    }

    private boolean interruptedAfter(Wait wait, BiConsumer<Store, Thread> ending) throws Exception {
        Path file = directory.resolve("db.json");
        try (Store other = Store.open(file, Stores.QUIET);
                HeldLock held = other.lock("other", false, HOUR, waiting -> {});
                Store store = Store.open(file, Stores.QUIET.timeout(HOUR))) {
            FutureTask<Boolean> waiting = new FutureTask<>(() -> {
                await(wait, store);
                assertThat(store.isClosed()).isNotEqualTo(Thread.currentThread().isInterrupted());
                return Thread.interrupted();
            });
            Thread waiter = new Thread(waiting);
            waiter.start();
            while (waiter.getState() != Thread.State.TIMED_WAITING && !waiting.isDone()) {
                Thread.sleep(5);
            }
            assertThat(waiting.isDone()).isFalse();
            ending.accept(store, waiter);
            return waiting.get(1, TimeUnit.MINUTES);
        }
    }

    private static void await(Wait wait, Store store) {
        switch (wait) {
            case CLAIM ->
                assertThat(store.queue("jobs", byte[].class).claim(1, HOUR, HOUR))
                        .isEmpty();
            case HEAD ->
                assertThat(store.timeline().awaitBeyond(1, FOREVER, () -> false))
                        .isEqualTo(1);
            case FOLLOWER -> {
                try (Follower follower = store.follow(HistoryQuery.all(), null)) {
                    follower.run(Long.MAX_VALUE, change -> {}, () -> {}, () -> false);
                }
            }
            case LOCK ->
                assertThatThrownBy(() -> store.withLock("mine", () -> 1)).isInstanceOf(LockTimeoutException.class);
        }
    }
}
