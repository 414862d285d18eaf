package dev.foldlog.internal.log.lock;

import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;

/** Several guards of one store, taken in order and released together. */
public final class Holds implements Closeable {
    private final Deque<Closeable> held = new ArrayDeque<>();

    private Holds() {}

    public static Holds await(StoreDirectory directory, Duration timeout, Guard.Part... parts) throws IOException {
        Holds holds = new Holds();
        try {
            Guard guard = Guard.open(directory);
            holds.held.push(guard);
            Patience patience = new Patience(timeout);
            for (Guard.Part part : parts) {
                Guard.Hold hold = guard.await(part, patience);
                if (hold == null) {
                    throw patience.timedOut(
                            directory.guard(),
                            "whose " + part.name().toLowerCase(Locale.ROOT) + " lock another process holds");
                }
                holds.held.push(hold);
            }
            return holds;
        } catch (IOException | RuntimeException e) {
            holds.close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        while (!held.isEmpty()) {
            held.pop().close();
        }
    }
}
