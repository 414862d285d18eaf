package dev.foldlog.internal.compactor.redact;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.requests.RequestIds;
import dev.foldlog.internal.writer.request.Request;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes the record out of the replies that are kept for requests with an id, and out of those ids. It is looked for at
 * any depth. A reply does not say which collection it is about, and unrelated records often share a short key or a
 * short value, so a short key counts only when the record's value comes with it.
 */
final class ReplyRedaction {
    /** A key or value with fewer characters than this appears in many request ids and replies by chance. */
    private static final int SHORTEST_TELLING = 4;

    private final KnownRecord record;

    /** Digests of the values that the record has had inside the value of a record around it. */
    private final Set<String> nestedValues = new HashSet<>();

    /** If the record was a collection, digests of the scalars in it. There may be no event that holds it whole. */
    private final Set<String> parts = new HashSet<>();

    ReplyRedaction(KnownRecord record) {
        this.record = record;
    }

    /**
     * Learns from an event of a record that lies inside this one or around it. A reply may show the record with a value
     * that only such events have held.
     */
    void learnFromRelative(PastEvents.Logged logged, RecordName name) {
        if (name.holdsAt(logged.at()) && name.contains(logged.event().collection())) {
            Json part = logged.value();
            if (part != null) {
                RowDigest.scalars(part).map(RowDigest::of).forEach(parts::add);
            }
        } else if (name.key() != null && name.liesBelow(logged.pointer())) {
            Json container = record.containerIn(name, logged.pointer(), logged.value());
            if (container != null && container.isArray()) {
                container.elements().stream()
                        .filter(name::isKeyOf)
                        .map(RowDigest::of)
                        .forEach(nestedValues::add);
            } else if (container != null && container.isObject() && container.get(name.key()) != null) {
                nestedValues.add(RowDigest.of(container.require(name.key())));
            }
        }
    }

    /**
     * Returns a reply's event without the record, or null if it reveals nothing. The event is never dropped, because a
     * repeat of its request would then write again. An id that holds the key is replaced by its digest instead.
     *
     * @param related whether an earlier event of the same transaction held the record
     */
    @Nullable
    Event without(PastEvents.Logged logged, Json reply, boolean related) {
        Event event = logged.event();
        String id = event.key();
        boolean pruned = logged.inBase();
        boolean idTells = !RequestIds.isErased(id)
                && (record.keys.contains(id)
                        || (related && record.keys.stream().anyMatch(id::contains))
                        || record.keyAsWord
                                .matcher(id)
                                .results()
                                .anyMatch(word -> word.group().length() >= SHORTEST_TELLING));
        // The base puts unrelated events into one transaction. There, being related is not enough: the reply must also
        // be long enough to reveal something.
        boolean replyTells = reply.elements().stream()
                .map(result -> result.get("value"))
                .anyMatch(told -> told != null && ((related && (!pruned || isTelling(told))) || isIn(told, pruned)));
        // The digest of the request would let someone confirm a guess at the record or at the id.
        boolean digestTells =
                (related || idTells) && reply.elements().removeIf(element -> element.get(Request.DIGEST) != null);
        if (!idTells && !replyTells && !digestTells) {
            return null;
        }
        Json rest = replyTells ? Json.array() : reply;
        return Event.put(event.cause(), event.collection(), idTells ? RequestIds.erased(id) : id, rest.toBytes());
    }

    /**
     * Returns whether one result of a request shows the record. A reply from {@code pruned} history may show a value
     * that is no longer known, so there the key is enough.
     */
    private boolean isIn(Json told, boolean pruned) {
        // The reply to an enqueue is the key alone. A short number does not count, since any array gives such keys out.
        return (told.isString() && record.keys.contains(told.text()) && Pointer.index(told.text()) < 0)
                || holds(told, pruned);
    }

    private boolean holds(Json value, boolean pruned) {
        return isTellingKey(value)
                || (isTelling(value) && isRecord(value))
                || (value.isObject() && holdsUnderKey(value, pruned))
                || RowDigest.children(value).stream().anyMatch(child -> holds(child, pruned));
    }

    private boolean holdsUnderKey(Json object, boolean pruned) {
        for (String key : record.keys) {
            Json member = object.get(key);
            if (member != null && (pruned || key.length() >= SHORTEST_TELLING || isRecord(member))) {
                return true;
            }
        }
        // The reply to a claim gives each item as an object with the members "key" and "value".
        Json key = object.get("key");
        Json value = object.get("value");
        boolean hasKey = key != null && key.isString() && record.keys.contains(key.text());
        return (hasKey && value != null && (pruned || isRecord(value)))
                || ((pruned || isRecord(object)) && record.names.stream().anyMatch(name -> name.isKeyOf(object)));
    }

    private boolean isTellingKey(Json value) {
        return value.isString() && value.text().length() >= SHORTEST_TELLING && record.keys.contains(value.text());
    }

    private boolean isRecord(Json value) {
        return record.hadValue(value)
                || nestedValues.contains(RowDigest.of(value))
                || (value.isContainer()
                        && RowDigest.scalars(value).findAny().isPresent()
                        && RowDigest.scalars(value).map(RowDigest::of).allMatch(parts::contains));
    }

    /** Returns whether a value is long enough to say something about a record without its key. */
    private static boolean isTelling(Json value) {
        return RowDigest.scalars(value)
                        .filter(scalar -> scalar.isString() || scalar.isNumber())
                        .mapToInt(scalar -> scalar.text().length())
                        .sum()
                >= SHORTEST_TELLING;
    }
}
