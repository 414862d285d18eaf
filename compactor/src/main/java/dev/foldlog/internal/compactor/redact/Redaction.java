package dev.foldlog.internal.compactor.redact;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import dev.foldlog.internal.projector.document.IndexPath;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.writer.edit.KeyCounter;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of each event when one record is erased. The record can be in its own events, inside the value
 * of a record around it, and in a hidden collection. The switches over {@link Hidden.Mention} have no default, so a new
 * way of mentioning a record does not compile until it is handled here.
 */
public final class Redaction {
    final KnownRecord record;
    final ConflictRedaction conflicts;
    private final ReplyRedaction replies;
    private boolean sawConflicts;

    /** Whether an earlier event of the current transaction held the record. Replies do not count. */
    private boolean related;

    /** Reads the history to learn the record's names and values. */
    public Redaction(PastEvents past, String collection, String key, Layout layout) throws IOException {
        this.record = new KnownRecord(past, collection, key, layout);
        this.conflicts = new ConflictRedaction(record);
        this.replies = new ReplyRedaction(record);
        past.forEach(this::learn);
        if (sawConflicts) {
            past.forEach(logged -> {
                if (mentionIn(logged.event()) == Hidden.Mention.INSIDE_CONFLICT) {
                    conflicts.learnHeldBackAddition(logged);
                }
            });
        }
    }

    public List<RecordName> names() {
        return record.names;
    }

    private void learn(PastEvents.Logged logged) {
        Event event = logged.event();
        if (!event.hidden()) {
            for (RecordName name : record.names) {
                if (name.holdsAt(logged.at()) && name.is(event.collection(), event.key())) {
                    record.learn(logged.value(), name);
                } else if (logged.at() <= name.to()) {
                    replies.learnFromRelative(logged, name);
                }
            }
        } else if (mentionIn(event) == Hidden.Mention.INSIDE_CONFLICT) {
            sawConflicts = true;
            conflicts.learnEditedValue(logged);
        }
    }

    /**
     * Returns the encoded event that replaces this one, no bytes if it is erased whole, or null if it stays as it is.
     * This must be called once for each event, in order, because the answer depends on the events before.
     */
    public byte @Nullable [] replacementFor(PastEvents.Logged logged) {
        related &= logged.index() > 0;
        Hidden.Mention mention = mentionIn(logged.event());
        boolean whole = logged.event().kind() != Event.Kind.ERASED && covers(logged, mention);
        Event rest = whole ? null : without(logged, mention);
        if (!whole && rest == null) {
            return null;
        }
        related |= mention != Hidden.Mention.INSIDE_REPLY;
        return rest == null ? new byte[0] : TransactionEncoder.sealed(rest);
    }

    /** Returns null for an event of the document. A hidden collection that is not listed has its keys checked. */
    private static Hidden.@Nullable Mention mentionIn(Event event) {
        Hidden hidden = Hidden.of(event.collection());
        return hidden != null ? hidden.mention() : event.hidden() ? Hidden.Mention.POINTER_IN_KEY : null;
    }

    /** Returns whether nothing of the event may stay. */
    private boolean covers(PastEvents.Logged logged, Hidden.@Nullable Mention mention) {
        Event event = logged.event();
        if (mention == null) {
            return record.anyNameAt(
                    logged,
                    name -> name.key() == null
                            ? event.collection().equals(name.collection()) && record.hadValue(logged.value())
                            : name.isOrContains(event.collection(), event.key()));
        }
        return switch (mention) {
            case NONE, INSIDE_REPLY -> false;
            case KEY_OF_RECORD ->
                record.anyNameAt(logged, name -> name.isOrContains(Hidden.ownerOf(event.collection()), event.key()));
            case POINTER_IN_KEY, NUMBER_AFTER_KEY ->
                record.anyNameAt(logged, name -> name.contains(Layout.pointerIn(event.key())));
            case POINTER_IN_VALUE -> {
                // The key is a path with array indexes. Only the pointer in the value names the records on the way.
                Json note = logged.value();
                yield note != null && record.anyNameAt(logged, name -> name.contains(IndexPath.arrayIn(note)));
            }
            case INSIDE_CONFLICT -> event.kind() != Event.Kind.BASE && conflicts.covers(logged);
        };
    }

    /** Returns the event with the record taken out of it, or null if it does not hold the record. */
    private @Nullable Event without(PastEvents.Logged logged, Hidden.@Nullable Mention mention) {
        Event event = logged.event();
        Json json = logged.value();
        if (json == null) {
            return null;
        }
        if (mention == null) {
            return record.removeFromEvent(logged, logged.pointer(), json) ? withValue(event, json) : null;
        }
        return switch (mention) {
            case NONE, KEY_OF_RECORD, POINTER_IN_KEY, POINTER_IN_VALUE -> null;
            case NUMBER_AFTER_KEY -> roundedUp(event, json);
            case INSIDE_REPLY -> replies.without(logged, json, related);
            case INSIDE_CONFLICT -> conflicts.removeFrom(logged, json) ? withValue(event, json) : null;
        };
    }

    /** Keeps the text around the value, but drops the value's own spelling, which would still show the record. */
    private static Event withValue(Event event, Json json) {
        Spelling old = Spelling.decode(event.value());
        byte[] value = new Spelling(json.toBytes(), old.gap(), old.head(), null, old.tail()).encode();
        return Event.put(event.cause(), event.collection(), event.key(), value);
    }

    /**
     * An array remembers the number after its highest deleted id, so that the id is not given out again. If that is the
     * erased record's id, the number would reveal it, and is rounded up.
     */
    private @Nullable Event roundedUp(Event event, Json retired) {
        for (RecordName name : record.names) {
            String id = name.keyField() != null && name.collection().equals(event.key()) ? name.key() : null;
            Json rounded = id == null ? null : KeyCounter.hiding(id, retired);
            if (rounded != null) {
                return Event.put(event.cause(), event.collection(), event.key(), rounded.toBytes());
            }
        }
        return null;
    }
}
