package dev.foldlog.internal.projector.state;

import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import java.util.HashSet;

/** A fold that is separate from the handle's, for reading the past or checking the present. Not thread-safe. */
public final class Replay implements AutoCloseable {
    private final Fold fold;

    Replay(Fold fold) {
        this.fold = fold;
    }

    /** Starts a replay that trusts nothing but the log. */
    public static Replay fromLogAlone(LogReader log) {
        return new Replay(new Fold(log, 0, new HashSet<>(), true));
    }

    /**
     * Returns the state at a visible seq, which must be no lower than the last one asked for. The state is only valid
     * until the next call, because a replay keeps no earlier values.
     */
    public FoldedState advanceTo(long seq) {
        while (fold.snapshot().seq() < seq) {
            fold.step(seq);
        }
        if (fold.snapshot().seq() > seq) {
            throw LogCursor.pruned(fold.directory(), fold.snapshot().seq());
        }
        return fold.snapshot();
    }

    /** Returns the state that the replay has reached. */
    FoldedState reached() {
        return fold.snapshot();
    }

    @Override
    public void close() {
        fold.close();
    }
}
