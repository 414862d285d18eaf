package dev.foldlog.internal.writer.commit;

import dev.foldlog.internal.projector.state.View;
import org.jspecify.annotations.Nullable;

/**
 * What must happen around each commit because others share the file. Only the thread that commits uses it, and it is
 * outside the append lock except in {@link #admits}.
 */
public interface CommitGate {
    /** For the writes of whoever is dealing with the file already. */
    CommitGate OPEN = new CommitGate() {};

    /** Comes before requests are decided. */
    default void before() {}

    /**
     * Returns whether what {@link #before} assumed still holds. If not, nothing is decided, and it runs again.
     *
     * @param head the state under the lock, or null if the layout is still that which the requests were made for
     */
    default boolean admits(@Nullable View head) {
        return true;
    }

    /** Comes before the replies, whatever became of the requests. It must not throw. */
    default void after() {}
}
