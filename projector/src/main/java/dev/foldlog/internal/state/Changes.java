package dev.foldlog.internal.state;

import dev.foldlog.internal.transaction.Event;

/** Takes the events of a transaction that is being made. */
public interface Changes {
    void add(Event event);
}
