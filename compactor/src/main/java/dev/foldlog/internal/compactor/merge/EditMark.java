package dev.foldlog.internal.compactor.merge;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.LoggedTransaction;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.state.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hidden event that marks a transaction as having taken in a save.
 *
 * @param fileId identifies the file that was saved, since each host of a cluster has its own
 * @param whole whether the state after the transaction equals the save, which means that the save lacked no earlier
 *     write and had nothing held back
 */
public record EditMark(long fileId, boolean whole) {
    private static final String SETTINGS = Hidden.SETTINGS.collection();
    private static final String LAST_EDIT = "lastEdit";
    private static final String ADOPTED = "adopted";

    /** Returns the event that ends an adoption. Every copy of the file shows at least the state up to this event. */
    public static Event endOfAdoption() {
        return Event.put(Cause.ADOPT, SETTINGS, ADOPTED, Json.literal("true").toBytes());
    }

    /**
     * Returns the seq at which adoption ended. Stores of format 1 have no such mark, so 1 is assumed for them: nearly
     * every adoption takes one transaction.
     */
    static long adoptedSeq(View view) {
        Entry mark = view.get(SETTINGS, ADOPTED);
        return mark == null ? 1 : mark.version();
    }

    static long lastSeq(View view) {
        Entry mark = view.get(SETTINGS, LAST_EDIT);
        return mark == null ? 0 : mark.version();
    }

    /**
     * Returns a transaction's mark, or null if it took in no save. A mark of format 1 has no details, and counts as not
     * whole.
     */
    static @Nullable EditMark of(LoggedTransaction transaction) {
        List<Event> events = transaction.events();
        // Only a queue's bookkeeping can follow the mark.
        for (int i = events.size() - 1; i >= 0 && events.get(i).hidden(); i--) {
            if (events.get(i).collection().equals(SETTINGS)
                    && events.get(i).key().equals(LAST_EDIT)) {
                Json mark = Json.of(events.get(i).value());
                return mark.isObject()
                        ? new EditMark(
                                mark.require("file").longValue(),
                                mark.require("whole").isTrue())
                        : new EditMark(0, false);
            }
        }
        return null;
    }

    Event event() {
        Json mark = Json.object().with("file", Long.toString(fileId)).with("whole", whole);
        return Event.put(Cause.EDIT, SETTINGS, LAST_EDIT, mark.toBytes());
    }
}
