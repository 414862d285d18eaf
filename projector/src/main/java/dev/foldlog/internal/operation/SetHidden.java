package dev.foldlog.internal.operation;

import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.transaction.Event;
import java.util.Arrays;
import java.util.List;

/** Sets a record of foldlog's own bookkeeping, unless it has that value already. */
public record SetHidden(String op, String collection, String key, byte[] value) implements Operation {
    /** The hidden collection of what users have declared about a store. */
    public static final String SETTINGS = "$settings";

    @Override
    public List<?> asked() {
        return List.of(op, collection, key, value);
    }

    @Override
    public Result apply(Document document, long nowMillis) {
        Entry old = document.view().get(collection, key);
        if (old == null || !Arrays.equals(old.value(), value)) {
            document.add(Event.put(op, collection, key, value));
        }
        return Result.DONE;
    }
}
