package dev.foldlog.internal.base.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ThreadsTest {
    private final List<String> heard = new CopyOnWriteArrayList<>();

    @Test
    void aDyingThreadTellsItsWaitersAndThenTheHandler() {
        run(Threads.daemon("test", ThreadsTest::fail, failure -> heard.add("waiters: " + failure.getMessage())));

        assertThat(heard).containsExactly("waiters: broken", "handler: broken");
    }

    @Test
    void aThreadSurvivesAFailedStepEvenIfTheHandlerThrows() {
        run(Threads.daemon("test", () -> {
            Threads.survive(ThreadsTest::fail);
            heard.add("went on");
        }));

        assertThat(heard).containsExactly("handler: broken", "went on");
    }

    private void run(Thread thread) {
        thread.setUncaughtExceptionHandler((dying, failure) -> {
            heard.add("handler: " + failure.getMessage());
            throw new IllegalStateException("the handler is broken too");
        });
        thread.start();
        Threads.join(thread);
    }

    private static void fail() {
        throw new InternalError("broken");
    }
}
