package dev.foldlog.internal.log.transaction;

import java.util.List;

/** Events that took effect together, as the log holds them. */
public record LoggedTransaction(long seq, long timeMillis, Origin origin, List<Event> events) {}
