package dev.foldlog.internal.log;

import dev.foldlog.internal.log.frame.FrameBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns proposals into transactions for a {@link Committer}, on its thread. This is how state decides under the lock
 * without the log knowing of it.
 */
public interface Decider<P> {
    /** Does whatever shortens {@link #decide}. No lock is held yet. */
    void prepare(List<P> batch);

    /**
     * Adds the transactions of the first proposals to the frame, under the lock, and returns how many it dealt with.
     */
    int decide(List<P> batch, FrameBuilder frame);

    /** Forgets what was decided, under the lock, because the frame did not reach the log. */
    void abandon();

    /** Replies to proposals: with what was decided if there is no failure. */
    void settle(List<P> batch, @Nullable Throwable failure);

    /** Fails those that have no reply yet, by the shortest way. */
    void fail(List<P> batch, Throwable failure);

    /** Returns about how much memory a waiting proposal holds. */
    int weightBytes(P proposal);

    /** Returns whether the proposal waits for an fsync even in no-sync mode. */
    boolean demandsSync(P proposal);
}
