package dev.foldlog.internal.retain;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.bytes.Digests;
import dev.foldlog.internal.document.KeyField;
import dev.foldlog.internal.entry.RequestIds;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.layout.Layout;
import dev.foldlog.internal.layout.Shape;
import dev.foldlog.internal.layout.Spelling;
import dev.foldlog.internal.merge.OpenConflict;
import dev.foldlog.internal.tdl.TdlRecord;
import dev.foldlog.internal.transaction.Event;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows where one record can hide: in its own events, in bookkeeping about it, and inside the values around it. */
final class Redaction {
    private static final Pattern BY_RECORD_PREFIX = Pattern.compile("\\$(lane\\d+|dead|finished|order)");
    private static final Pattern LAYOUT_PREFIX = Pattern.compile("^(key|ready):");

    private final Pointer collection;
    private final String key;
    private final String ownPointer;
    private final Layout layout;

    /** Digests of the values that the record has had, by which it is known where it has no key. */
    private final Set<ByteBuffer> values = new HashSet<>();

    Redaction(Pointer collection, String key, Layout layout) {
        this.collection = collection;
        this.key = key;
        this.ownPointer = Pointer.child(collection.text(), key);
        this.layout = layout;
    }

    void learn(Event event) {
        byte[] value = event.kind() == Event.Kind.PUT && isOwn(event.collection(), event.key())
                ? Spelling.compactOf(event.value())
                : null;
        if (value != null) {
            values.add(digest(value));
        }
    }

    /** Returns whether nothing of the event may stay. */
    boolean covers(Event event) {
        if (event.collection().equals(Event.HISTORY)) {
            return false;
        }
        if (!event.hidden()) {
            return isOwn(event.collection(), event.key()) || isInside(event.collection());
        }
        Matcher byRecord = BY_RECORD_PREFIX.matcher(event.collection());
        if (byRecord.lookingAt()) {
            String pointer = event.collection().substring(byRecord.end());
            return isOwn(pointer, event.key()) || isInside(pointer);
        }
        if (RequestIds.holdsReplies(event.collection())) {
            return event.key().equals(key) || (key.length() > 3 && event.key().contains(key));
        }
        if (event.collection().equals(OpenConflict.COLLECTION)) {
            return isInside(event.key())
                    || event.key().startsWith(ownPointer + "#")
                    || (event.kind() == Event.Kind.PUT
                            && isOwnValue(Json.of(event.value()).get("edited")));
        }
        return isInside(LAYOUT_PREFIX.matcher(event.key()).replaceFirst(""));
    }

    /** Returns the event without the record, or null if it does not hold it. {@code related} if its transaction does. */
    @Nullable
    Event without(Event event, boolean related) {
        byte[] value = event.kind() == Event.Kind.PUT ? Spelling.compactOf(event.value()) : null;
        if (value == null) {
            return null;
        }
        Json json = Json.of(value);
        if (RequestIds.holdsReplies(event.collection())) {
            // The id stays, so that repeating the request still writes nothing.
            boolean tells = json.elements().stream()
                    .map(result -> result.get("value"))
                    .anyMatch(told -> told != null && (related || mentions(told)));
            return tells
                    ? Event.put(
                            event.op(),
                            event.collection(),
                            event.key(),
                            Json.array().toBytes())
                    : null;
        }
        boolean changed = false;
        if (event.collection().equals(OpenConflict.COLLECTION)) {
            for (String side : List.of("published", "edited")) {
                changed |= removeBelow(event.key(), json.get(side));
            }
        } else if (!event.hidden()) {
            changed = removeBelow(Pointer.child(event.collection(), event.key()), json);
        }
        Spelling old = Spelling.decode(event.value());
        return changed
                ? Event.put(
                        event.op(),
                        event.collection(),
                        event.key(),
                        new Spelling(json.toBytes(), old.gap(), old.head(), null, old.tail()).encode())
                : null;
    }

    /** Removes the record from the value that lies at {@code pointer}, and returns whether it was there. */
    boolean removeBelow(String pointer, @Nullable Json value) {
        if (value == null || !(collection.text() + "/").startsWith(pointer + "/")) {
            return false;
        }
        Json container = value;
        String reached = pointer;
        for (String segment : collection
                .segments()
                .subList(
                        Pointer.parse(pointer).segments().size(),
                        collection.segments().size())) {
            String field = keyField(reached);
            container = !container.isArray()
                    ? container.get(segment)
                    : container.elements().stream()
                            .filter(item -> hasKey(item, field, segment))
                            .findFirst()
                            .orElse(Pointer.step(container, segment));
            if (container == null) {
                return false;
            }
            reached = Pointer.child(reached, segment);
        }
        String field = keyField(reached);
        return container.isArray()
                ? container
                        .elements()
                        .removeIf(item -> hasKey(item, field, key)
                                || (layout.shape(collection.text()) != null
                                        && requireNonNull(layout.shape(collection.text()))
                                                        .keyField()
                                                == null
                                        && isOwnValue(item)))
                : container.isObject() && container.members().remove(key) != null;
    }

    private boolean mentions(Json told) {
        return isOwnValue(told) || told.toString().contains(Json.string(key).toString());
    }

    private boolean isOwnValue(@Nullable Json value) {
        return value != null && values.contains(digest(value.toBytes()));
    }

    private @Nullable String keyField(String pointer) {
        Shape shape = layout.shape(pointer);
        return shape != null ? shape.keyField() : "id";
    }

    private static boolean hasKey(Json item, @Nullable String field, String wanted) {
        String id = field == null ? null : KeyField.read(item.toBytes(), 0, field);
        return id != null && TdlRecord.key(field, id).equals(wanted);
    }

    private boolean isOwn(String pointer, String candidate) {
        return candidate.equals(key) && pointer.equals(collection.text());
    }

    private boolean isInside(String pointer) {
        return pointer.startsWith(ownPointer)
                && (pointer.length() == ownPointer.length() || pointer.charAt(ownPointer.length()) == '/');
    }

    private static ByteBuffer digest(byte[] value) {
        return ByteBuffer.wrap(Digests.sha256().digest(value));
    }
}
