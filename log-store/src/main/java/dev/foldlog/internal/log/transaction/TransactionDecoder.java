package dev.foldlog.internal.log.transaction;

import dev.foldlog.internal.base.bytes.ByteSource;
import java.util.ArrayList;
import java.util.List;

/** Reads whole transactions. Not thread-safe. */
public final class TransactionDecoder {
    private final RepeatedField<Origin> origins = new RepeatedField<>(bytes -> Origin.decode(new ByteSource(bytes)));
    private final EventReader reader = new EventReader();

    public LoggedTransaction decode(long seq, long timeMillis, byte[] bytes, int from, int to) {
        Origin origin = origins.read(bytes, new ByteSource(bytes, from, to));
        return new LoggedTransaction(seq, timeMillis, origin, events(bytes, from, to));
    }

    /** Returns only the events of a transaction. */
    public List<Event> events(byte[] bytes, int from, int to) {
        List<Event> events = new ArrayList<>(1);
        for (reader.start(bytes, from, to); reader.next(); ) {
            events.add(reader.event());
        }
        return events;
    }
}
