package dev.foldlog.internal.lock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class AppendGuardTest {
    @Test
    @Timeout(30)
    void aBusyWriterKeepsTheGuardUntilAnotherHasWaitedForIt(@TempDir Path directory) throws Exception {
        try (Guard guard = Guard.open(new StoreDirectory(directory))) {
            AppendGuard writer = new AppendGuard(guard, true);
            while (isFree(guard, Guard.Part.APPEND)) {
                turn(writer);
            }

            FutureTask<Guard.Hold> waiter =
                    new FutureTask<>(() -> guard.await(Guard.Part.APPEND, new Patience(Duration.ofSeconds(20))));
            new Thread(waiter).start();
            while (isFree(guard, Guard.Part.WAITING)) {
                Thread.sleep(1);
            }
            writer.release();
            waiter.get().close();

            try (Guard.Hold waiting = guard.tryLock(Guard.Part.WAITING)) {
                assertThat(waiting).isNotNull();
                for (int i = 0; i < 20_000; i++) {
                    turn(writer);
                    assertThat(isFree(guard, Guard.Part.APPEND)).isTrue();
                }
            }
        }
    }

    private static void turn(AppendGuard writer) throws IOException {
        writer.enter(new Patience(Duration.ZERO));
        writer.leave();
    }

    private static boolean isFree(Guard guard, Guard.Part part) throws IOException {
        try (Guard.Hold hold = guard.tryLock(part)) {
            return hold != null;
        }
    }
}
