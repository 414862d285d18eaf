package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.LoggedTransaction;
import dev.foldlog.internal.log.transaction.Origin;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which events of the history a reader wants.
 *
 * @param pointer the JSON Pointer of the one collection that is wanted, or null for all collections
 * @param hidden whether changes to the file's layout and to foldlog's own bookkeeping are wanted too
 */
record ChangeFilter(
        @Nullable String pointer,
        @Nullable String key,
        String keyPrefix,
        @Nullable String actor,
        boolean hidden) {

    void select(LoggedTransaction transaction, Consumer<Change> action) {
        Origin origin = transaction.origin();
        if (actor != null && !actor.equals(origin.actor())) {
            return;
        }
        for (Event event : transaction.events()) {
            if (selects(event)) {
                boolean deletes = event.kind() == Event.Kind.DELETE;
                byte[] value = deletes ? null : Spelling.compactOf(event.value());
                boolean makesCollection = !deletes && value == null;
                // The events that record a gap, a prune or an erasure are never hidden, because an auditor needs to see
                // them.
                if (hidden
                        || event.collection().equals(Event.HISTORY)
                        || !(event.hidden() || makesCollection || event.cause() == Cause.RESPELL)) {
                    String json = makesCollection
                            ? "{\"$collection\":true}"
                            : value == null ? null : new String(value, UTF_8);
                    action.accept(new Change(
                            transaction.seq(),
                            Instant.ofEpochMilli(transaction.timeMillis()),
                            origin.actor(),
                            origin.user(),
                            origin.host(),
                            origin.pid(),
                            origin.note(),
                            event.cause().word(),
                            Pointer.collectionName(event.collection()),
                            event.key(),
                            Optional.ofNullable(json)));
                }
            }
        }
    }

    private boolean selects(Event event) {
        return event.kind() != Event.Kind.ERASED
                && (pointer == null || pointer.equals(event.collection()))
                && (key == null || key.equals(event.key()))
                && event.key().startsWith(keyPrefix);
    }
}
