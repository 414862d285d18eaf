package dev.foldlog.internal.log;

import dev.foldlog.internal.log.control.Control;

/**
 * Holds an fsync back for the processes that the last one answered, which are likely to be back at once. Without this,
 * the first to return has an fsync to itself. The wait is never longer than that last fsync took.
 */
final class Gathering {
    private final Control control;
    private long coveredTurns;
    private long startNanos;

    Gathering(Control control) {
        this.control = control;
    }

    /** The caller holds the append guard. */
    void countTurn() {
        control.set(Control.Field.TURNS, control.get(Control.Field.TURNS) + 1);
    }

    boolean othersAreExpected() {
        return control.get(Control.Field.TURNS) < control.get(Control.Field.EXPECTED_TURNS)
                && System.nanoTime() - control.get(Control.Field.EXPECTED_BY_NANOS) < 0;
    }

    /** The caller holds the sync guard, here and in {@link #synced}. */
    void syncing() {
        coveredTurns = control.get(Control.Field.TURNS);
        startNanos = System.nanoTime();
    }

    void synced() {
        long answered = coveredTurns - control.get(Control.Field.SYNCED_TURNS);
        control.set(Control.Field.SYNCED_TURNS, coveredTurns);
        control.set(Control.Field.EXPECTED_TURNS, control.get(Control.Field.TURNS) + answered);
        control.set(Control.Field.EXPECTED_BY_NANOS, 2 * System.nanoTime() - startNanos);
    }
}
