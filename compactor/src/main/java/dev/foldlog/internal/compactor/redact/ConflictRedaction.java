package dev.foldlog.internal.compactor.redact;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the record in conflicts. A conflict's id is the pointer of what it is about, perhaps with a suffix after
 * {@code #}. Its value holds what the file showed, as "published", and what the save wanted, as "edited".
 */
final class ConflictRedaction {
    /** By conflict id: where a save wanted to add the record under another name, and was held back. */
    final Map<String, RecordName> heldBack = new HashMap<>();

    /** By id: the conflicts that are open as of the last call of {@link #covers}, and whether all of each is erased. */
    private final Map<String, Boolean> open = new HashMap<>();

    private final KnownRecord record;

    ConflictRedaction(KnownRecord record) {
        this.record = record;
    }

    /** If a conflict is about the record, notes the value that the save wanted for it. */
    void learnEditedValue(PastEvents.Logged logged) {
        for (RecordName name : record.names) {
            if (name.holdsAt(logged.at()) && isAbout(name, logged.event().key())) {
                Json conflict = logged.value();
                record.learn(conflict == null ? null : conflict.get("edited"), name);
            }
        }
    }

    /**
     * Notes a conflict that holds back an addition, if the added row is really this record. That happens when a save
     * drops the record's key, repeats it, renames the record or moves it. The record's values must be known by now.
     */
    void learnHeldBackAddition(PastEvents.Logged logged) {
        Json conflict = logged.value();
        Json edited = conflict == null || conflict.get("published") != null ? null : conflict.get("edited");
        String id = logged.event().key();
        if (conflict == null || edited == null || record.anyNameAt(logged, name -> name.contains(id))) {
            return;
        }
        String collection = conflict.require("collection").text();
        boolean newRow = conflict.get("newRow") != null;
        if (record.hadContentOf(edited, collection)
                || record.names.stream()
                        .anyMatch(name -> name.collection().equals(collection)
                                && (name.isKeyOf(edited) || (newRow && record.hadValue(edited))))) {
            record.learnValue(edited);
            heldBack.put(
                    id, new RecordName(collection, conflict.require("key").text(), null, 0, RecordName.NOW, false));
        }
    }

    /**
     * Returns whether an event of a conflict is erased whole. A conflict stays open across a rekeying, so by the time
     * that it is dismissed, its id may mean another row or none. A dismissal is therefore erased if the events that
     * opened the conflict were.
     */
    boolean covers(PastEvents.Logged logged) {
        String id = logged.event().key();
        boolean own =
                heldBack.containsKey(id) || record.anyNameAt(logged, name -> name.contains(id) || isAbout(name, id));
        if (logged.event().kind() == Event.Kind.DELETE) {
            return requireNonNullElse(open.remove(id), own);
        }
        open.merge(id, own, Boolean::logicalAnd);
        return own;
    }

    /** Removes the record from both sides of a conflict over a value around it, and returns whether it was there. */
    boolean removeFrom(PastEvents.Logged logged, Json conflict) {
        boolean changed = false;
        for (String side : List.of("published", "edited")) {
            changed |= record.removeFromEvent(logged, logged.event().key(), conflict.get(side));
        }
        return changed;
    }

    private static boolean isAbout(RecordName name, String id) {
        return name.key() != null && (id + "#").startsWith(Pointer.child(name.collection(), name.key()) + "#");
    }
}
