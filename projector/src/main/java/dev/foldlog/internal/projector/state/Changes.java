package dev.foldlog.internal.projector.state;

import dev.foldlog.internal.log.transaction.Event;

/** Takes the events of a transaction that is being made. */
public interface Changes {
    void add(Event event);
}
