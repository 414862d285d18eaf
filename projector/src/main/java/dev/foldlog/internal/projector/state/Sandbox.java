package dev.foldlog.internal.projector.state;

import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import java.util.List;

/** State in memory that no log backs, built one transaction at a time. Not thread-safe. */
public final class Sandbox {
    private final State state;
    private long seq;

    public Sandbox(List<Checkpoint> chain) {
        state = new State(chain);
        seq = state.baseSeq();
    }

    public FoldedState view() {
        return new FoldedState(state, seq);
    }

    public void add(List<Event> events) {
        state.fold(++seq, events);
    }
}
