package dev.foldlog.internal.writer.commit;

import dev.foldlog.internal.projector.state.View;
import org.jspecify.annotations.Nullable;

/**
 * The steps that surround each commit because people and other programs also change the canonical file. Only the thread
 * that commits calls them. Only {@link #admits} runs under the append lock.
 */
public interface CommitGate {
    /** A gate that does nothing. It is for writes that are themselves part of taking in an edit or of publishing. */
    CommitGate OPEN = new CommitGate() {};

    /** Runs before a batch of requests is decided. */
    default void before() {}

    /**
     * Returns whether what {@link #before} assumed still holds. If it does not, nothing is decided, and the commit
     * starts again with {@link #before}.
     *
     * @param head the state under the lock; null if the batch needs no state, which implies that the layout has not
     *     changed since its requests were made
     */
    default boolean admits(@Nullable View head) {
        return true;
    }

    /** Returns whether {@link #before} has begun something that {@link #after} must end. */
    default boolean needsAfter() {
        return false;
    }

    /** Runs before the replies are sent, whether the commit succeeded or failed. It must not throw. */
    default void after() {}
}
