package dev.foldlog.internal.compactor.retain;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.document.IndexPath;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.requests.RequestIds;
import dev.foldlog.internal.writer.edit.KeyCounter;
import dev.foldlog.internal.writer.request.Request;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows where one record can hide: in its own events, in bookkeeping about it, and inside the values around it. */
final class Redaction {
    private static final Pattern BY_RECORD_PREFIX = Pattern.compile("\\$(lane\\d+|dead|finished|order)");
    private static final Pattern LAYOUT_PREFIX = Pattern.compile("^(key|ready):");

    private final KeyEras eras;
    private final List<RecordName> names;

    /** The keys that say something about the record: the one that was asked for, and any other that is no row number. */
    private final Set<String> keys = new HashSet<>();

    private final Pattern keyAsWord;
    private final ReplySearch replies;

    /** Digests of the values that the record has had, by which it is known where it has no key. */
    private final Set<String> values = new HashSet<>();

    /** The same without the key field, by which it is known under a key that a save wanted for it. */
    private final Set<String> contents = new HashSet<>();

    /** The ids of the conflicts that hold the record under another name, and where their saves had it. */
    private final Map<String, RecordName> heldBack = new HashMap<>();

    /** By id, the conflicts that are open at the event that {@link #covers} saw last, and whether they are erased. */
    private final Map<String, Boolean> openConflicts = new HashMap<>();

    private boolean sawConflicts;

    Redaction(PastEvents past, String collection, String key, Layout layout) throws IOException {
        this.eras = new KeyEras(layout);
        this.names = new Lineage(past, eras).namesOf(collection, key);
        keys.add(key);
        for (RecordName name : names) {
            if (name.key() != null && (name.keyField() != null || Pointer.index(name.key()) < 0)) {
                keys.add(name.key());
            }
        }
        this.keyAsWord = Pattern.compile(keys.stream()
                .map(Pattern::quote)
                .collect(Collectors.joining("|", "(?<![\\p{L}\\p{N}])(?:", ")(?![\\p{L}\\p{N}])")));
        this.replies = new ReplySearch(names, keys);
        past.forEach(this::learnValues);
        if (sawConflicts) {
            past.forEach(this::learnConflict);
        }
    }

    List<RecordName> names() {
        return names;
    }

    private void learnValues(PastEvents.Logged logged) {
        Event event = logged.event();
        boolean isConflict = event.collection().equals(Hidden.CONFLICTS.collection());
        sawConflicts |= isConflict;
        for (RecordName name : names) {
            if (name.holdsAt(logged.at()) && name.is(event.collection(), event.key())) {
                learn(logged.value(), name);
            } else if (name.holdsAt(logged.at()) && isConflict && isConflictOf(name, event.key())) {
                Json conflict = logged.value();
                learn(conflict == null ? null : conflict.get("edited"), name);
            } else if (!event.hidden() && logged.at() <= name.to()) {
                learnFromRelative(logged, name);
            }
        }
    }

    /** A reply may show the record as only the events of its own records, or of a value around it, have had it. */
    private void learnFromRelative(PastEvents.Logged logged, RecordName name) {
        Event event = logged.event();
        String pointer = Pointer.child(event.collection(), event.key());
        if (name.holdsAt(logged.at()) && name.contains(event.collection())) {
            Json part = logged.value();
            if (part != null) {
                replies.learnPart(part);
            }
        } else if (name.key() != null && name.liesBelow(pointer)) {
            Json container = containerIn(name, pointer, logged.value());
            if (container != null && container.isArray()) {
                container.elements().stream().filter(name::isKeyOf).forEach(replies::learnValue);
            } else if (container != null && container.isObject() && container.get(name.key()) != null) {
                replies.learnValue(container.require(name.key()));
            }
        }
    }

    private void learn(@Nullable Json value, RecordName name) {
        if (value != null) {
            values.add(RowDigest.of(value));
            replies.learnValue(value);
            String content = RowDigest.ofContent(value, name.keyField());
            if (content != null) {
                contents.add(content);
            }
        }
    }

    /** Finds the additions that were held back and are this record: without its key, with it twice, renamed or moved. */
    private void learnConflict(PastEvents.Logged logged) {
        Json conflict = logged.event().collection().equals(Hidden.CONFLICTS.collection()) ? logged.value() : null;
        Json edited = conflict == null || conflict.get("published") != null ? null : conflict.get("edited");
        String id = logged.event().key();
        if (conflict == null
                || edited == null
                || names.stream().anyMatch(name -> name.holdsAt(logged.at()) && name.contains(id))) {
            return;
        }
        String collection = conflict.require("collection").text();
        boolean newRow = conflict.get("newRow") != null;
        if (contents.contains(RowDigest.ofContent(edited, eras.keyField(collection)))
                || names.stream()
                        .anyMatch(name -> name.collection().equals(collection)
                                && (name.isKeyOf(edited) || (newRow && isOwnValue(edited))))) {
            values.add(RowDigest.of(edited));
            replies.learnValue(edited);
            heldBack.put(
                    id, new RecordName(collection, conflict.require("key").text(), null, 0, RecordName.NOW, false));
        }
    }

    /** Returns whether nothing of the event may stay. It must be asked of each event, in order. */
    boolean covers(PastEvents.Logged logged) {
        Event event = logged.event();
        if (event.kind() == Event.Kind.ERASED || event.collection().equals(Event.HISTORY)) {
            return false;
        }
        if (event.kind() != Event.Kind.BASE && event.collection().equals(Hidden.CONFLICTS.collection())) {
            return coversConflict(logged);
        }
        for (RecordName name : names) {
            if (name.holdsAt(logged.at()) && covers(name, logged)) {
                return true;
            }
        }
        return false;
    }

    /** A conflict outlasts a rekeying, so its dismissal may come when its id already means another row or none. */
    private boolean coversConflict(PastEvents.Logged logged) {
        String id = logged.event().key();
        boolean own = heldBack.containsKey(id)
                || names.stream()
                        .anyMatch(name -> name.holdsAt(logged.at()) && (name.contains(id) || isConflictOf(name, id)));
        if (logged.event().kind() == Event.Kind.DELETE) {
            return requireNonNullElse(openConflicts.remove(id), own);
        }
        openConflicts.merge(id, own, Boolean::logicalAnd);
        return own;
    }

    private boolean covers(RecordName name, PastEvents.Logged logged) {
        Event event = logged.event();
        if (!event.hidden()) {
            return name.key() == null
                    ? event.collection().equals(name.collection()) && isOwnValue(logged.value())
                    : name.is(event.collection(), event.key()) || name.contains(event.collection());
        }
        if (event.collection().equals(Hidden.INDEXED.collection())) {
            // Its path has indexes where the log has keys, so only the array's pointer tells whose keys are in it.
            Json note = logged.value();
            return note != null && name.contains(IndexPath.arrayIn(note));
        }
        Matcher byRecord = BY_RECORD_PREFIX.matcher(event.collection());
        if (byRecord.lookingAt()) {
            String pointer = event.collection().substring(byRecord.end());
            return name.is(pointer, event.key()) || name.contains(pointer);
        }
        return !RequestIds.holdsReplies(event.collection())
                && name.contains(LAYOUT_PREFIX.matcher(event.key()).replaceFirst(""));
    }

    private static boolean isConflictOf(RecordName name, String id) {
        return name.key() != null && (id + "#").startsWith(Pointer.child(name.collection(), name.key()) + "#");
    }

    /** Returns the event without the record, or null if it does not hold it. {@code related} if its transaction does. */
    @Nullable
    Event without(PastEvents.Logged logged, boolean related) {
        Event event = logged.event();
        Json json = logged.value();
        if (json == null) {
            return null;
        }
        if (RequestIds.holdsReplies(event.collection())) {
            return replyWithout(event, json, related, logged.inBase());
        }
        if (event.collection().equals(Hidden.RETIRED.collection())) {
            return retiredWithout(event, json);
        }
        boolean changed = false;
        for (RecordName name : names) {
            if (logged.at() > name.to() || (name.underOldParent() && logged.at() < name.from())) {
                continue;
            }
            if (event.collection().equals(Hidden.CONFLICTS.collection())) {
                for (String side : List.of("published", "edited")) {
                    changed |= removeBelow(name, event.key(), json.get(side));
                }
            } else if (!event.hidden()) {
                changed |= removeBelow(name, Pointer.child(event.collection(), event.key()), json);
            }
        }
        Spelling old = Spelling.decode(event.value());
        return changed
                ? Event.put(
                        event.cause(),
                        event.collection(),
                        event.key(),
                        new Spelling(json.toBytes(), old.gap(), old.head(), null, old.tail()).encode())
                : null;
    }

    /** The number that keeps a deleted id from being made again gives that id away. */
    private @Nullable Event retiredWithout(Event event, Json retired) {
        for (RecordName name : names) {
            Json rounded = name.key() != null
                            && name.keyField() != null
                            && name.collection().equals(event.key())
                    ? KeyCounter.hiding(name.key(), retired)
                    : null;
            if (rounded != null) {
                return Event.put(event.cause(), event.collection(), event.key(), rounded.toBytes());
            }
        }
        return null;
    }

    /** No id is dropped, since repeating its request would then write again. One that holds the key becomes a digest. */
    private @Nullable Event replyWithout(Event event, Json reply, boolean related, boolean pruned) {
        String id = event.key();
        boolean idTells = !RequestIds.isErased(id)
                && (keys.contains(id)
                        || (related && keys.stream().anyMatch(id::contains))
                        || keyAsWord
                                .matcher(id)
                                .results()
                                .anyMatch(word -> word.group().length() >= ReplySearch.SHORTEST_TELLING));
        // The base puts unrelated events into one transaction, so there a reply must also have something to give away.
        boolean replyTells = reply.elements().stream()
                .map(result -> result.get("value"))
                .anyMatch(told -> told != null
                        && ((related && (!pruned || ReplySearch.isTelling(told))) || replies.isIn(told, pruned)));
        // The request's digest would confirm a guess at the record, or at the id.
        boolean digestTells =
                (related || idTells) && reply.elements().removeIf(element -> element.get(Request.DIGEST) != null);
        return idTells || replyTells || digestTells
                ? Event.put(
                        event.cause(),
                        event.collection(),
                        idTells ? RequestIds.erased(id) : id,
                        (replyTells ? Json.array() : reply).toBytes())
                : null;
    }

    /** Removes the record from a copy of the whole file, and returns whether it was there. */
    boolean removeFromCopy(Json document) {
        boolean changed = false;
        for (RecordName name :
                Stream.concat(names.stream(), heldBack.values().stream()).toList()) {
            changed |= !name.underOldParent() && removeBelow(name, "", document);
        }
        return changed;
    }

    /** Returns whether a text that has no known structure has one of the record's keys as a word. */
    boolean isNamedIn(CharSequence text) {
        return keyAsWord.matcher(text).find();
    }

    /** Removes the record from the value that lies at {@code pointer}, and returns whether it was there. */
    private boolean removeBelow(RecordName name, String pointer, @Nullable Json value) {
        Json container = containerIn(name, pointer, value);
        if (container == null) {
            return false;
        }
        return container.isArray()
                ? container.elements().removeIf(item -> name.keyField() == null ? isOwnValue(item) : name.isKeyOf(item))
                : container.isObject()
                        && name.key() != null
                        && container.members().remove(name.key()) != null;
    }

    /** Returns the record's collection within the value that lies at {@code pointer}, or null if it is not there. */
    private @Nullable Json containerIn(RecordName name, String pointer, @Nullable Json value) {
        if (value == null || !name.liesBelow(pointer)) {
            return null;
        }
        Json container = value;
        String reached = pointer;
        for (String segment :
                Pointer.parse(name.collection().substring(pointer.length())).segments()) {
            String field = eras.keyField(reached);
            container = !container.isArray()
                    ? container.get(segment)
                    : container.elements().stream()
                            .filter(item -> field != null && segment.equals(RowDigest.keyIn(item, field)))
                            .findFirst()
                            .orElse(Pointer.step(container, segment));
            if (container == null) {
                return null;
            }
            reached = Pointer.child(reached, segment);
        }
        return container;
    }

    private boolean isOwnValue(@Nullable Json value) {
        return value != null && !values.isEmpty() && values.contains(RowDigest.of(value));
    }
}
