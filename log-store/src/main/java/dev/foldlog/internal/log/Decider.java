package dev.foldlog.internal.log;

import dev.foldlog.internal.log.frame.FrameBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns proposals into transactions for a {@link Committer}, on whichever thread commits. It lets requests be decided
 * against state under the append lock, although the log knows nothing of state.
 */
public interface Decider<P> {
    /** What was decided for the first proposals of a batch. The committer settles each decision exactly once. */
    interface BatchDecision {
        /** Returns how many proposals were decided, which may be none. The others are offered again. */
        int covered();

        /**
         * Returns whether later batches may be decided before this one is settled, which is then done on another
         * thread.
         */
        boolean maySettleLate();

        /** Forgets what was decided, because the frame did not reach the log. The append lock is still held. */
        void abandon();

        /** Replies to the covered proposals: with {@code failure} if there is one, and otherwise as decided. */
        void settle(@Nullable Throwable failure);
    }

    /** Does slow work ahead of {@link #decide}, before the append lock is taken. */
    void prepare(List<P> batch);

    /**
     * Decides the first proposals under the append lock, and adds their transactions to the frame. If it throws, the
     * frame is dropped, so it must first forget whatever it had decided.
     */
    BatchDecision decide(List<P> batch, FrameBuilder frame);

    /** Replies with the failure to a whole batch for which no decision came about. */
    void refuse(List<P> batch, Throwable failure);
}
