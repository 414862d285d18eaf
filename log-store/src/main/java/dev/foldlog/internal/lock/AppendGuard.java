package dev.foldlog.internal.lock;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One writer's use of the append guard. Without an fsync, taking and releasing it is a third of a write, so a writer whose
 * turns come back to back keeps it for the length of a burst, unless someone else is waiting. Not thread-safe.
 */
public final class AppendGuard {
    /** Within one burst. A writer at this rate has the guard much of the time in any case. */
    private static final int BUSY_TURNS = 100;

    private static final long BURST_NANOS = AppendLock.BURST.toNanos();

    private final Guard guard;
    private final boolean mayKeep;
    private Guard.@Nullable Hold hold;
    private long periodStartNanos = System.nanoTime();
    private int turnsInPeriod;
    private boolean keeping;

    public AppendGuard(Guard guard, boolean mayKeep) {
        this.guard = guard;
        this.mayKeep = mayKeep;
    }

    /** Returns false when patience runs out. */
    public boolean enter(Patience patience) throws IOException {
        hold = hold != null ? hold : guard.await(Guard.Part.APPEND, patience);
        return hold != null;
    }

    /** Ends a turn that went well. The caller must {@link #release} once its turns pause. */
    public void leave() throws IOException {
        turnsInPeriod++;
        if (mayKeep && System.nanoTime() - periodStartNanos >= BURST_NANOS) {
            keeping = turnsInPeriod >= BUSY_TURNS && nobodyWaits();
            periodStartNanos = System.nanoTime();
            turnsInPeriod = 0;
        }
        if (!keeping) {
            release();
        }
    }

    public void release() throws IOException {
        Guard.Hold held = hold;
        hold = null;
        keeping = false;
        if (held != null) {
            held.close();
        }
    }

    private boolean nobodyWaits() throws IOException {
        try (Guard.Hold probe = guard.tryLock(Guard.Part.WAITING)) {
            return probe != null;
        }
    }
}
