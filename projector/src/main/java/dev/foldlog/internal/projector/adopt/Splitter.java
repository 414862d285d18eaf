package dev.foldlog.internal.projector.adopt;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonItems;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.json.SourceText;
import dev.foldlog.internal.format.style.JsonSpeller;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.format.style.Style;
import dev.foldlog.internal.format.style.StyleInference;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.layout.KeyField;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.state.Changes;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns the text of a JSON container into a collection, such that rendering it gives the same bytes back. */
public final class Splitter {

    /**
     * A top-level object with more members than this is taken to hold records, rather than a few named collections. It
     * is also how many items are sampled to see whether a member holds records.
     */
    private static final int MOST_NAMED_COLLECTIONS = 64;

    private final String source;
    private final byte[] text;
    private final AdoptOptions options;
    private final Cause cause;
    private final Changes out;
    private final JsonSpeller speller;

    /** Splits parts of {@code text}, which is valid JSON and is called {@code source} in errors. */
    public Splitter(String source, byte[] text, AdoptOptions options, Cause cause, Changes out) {
        this.source = source;
        this.text = text;
        this.options = options;
        this.cause = cause;
        this.out = out;
        this.speller = new JsonSpeller(source, text);
    }

    /**
     * Emits the shape and the records of the container from {@code opening} to {@code end}.
     *
     * @param assumed the style to use where the text gives no example
     * @param idMember see {@link Shape#idMember}
     */
    public void split(String pointer, int opening, int end, Style assumed, @Nullable String idMember) {
        boolean array = text[opening] == '[';
        String named = options.keyFields().get(pointer);
        if (named != null && !array) {
            throw new InvalidInputException(Pointer.describe(pointer)
                    + " is an object, whose keys are the names of its members; only an array takes a key field");
        }
        String keyField = !array ? null : named != null ? named : hasUniqueIds(text, opening) ? KeyField.DEFAULT : null;
        Set<Integer> losers = array && named == null ? Set.of() : losers(opening, named);
        Style style = StyleInference.of(text, opening, end, assumed);
        Shape.Container kind = array ? Shape.Container.ARRAY : Shape.Container.OBJECT;
        out.add(Layout.setShape(cause, pointer, new Shape(kind, keyField, idMember, style)));
        Predicate<JsonItems> isCollection = pointer.isEmpty() && !array ? namedCollections(opening) : items -> false;
        JsonItems items = new JsonItems(text, opening);
        while (items.next()) {
            if (!losers.isEmpty() && losers.contains(items.start())) {
                continue;
            }
            String key = array && keyField == null
                    ? Integer.toString(items.index())
                    : SourceText.checkKey(source, keyAt(items.start(), keyField), text, items.start());
            boolean nested = JsonText.isContainer(items.firstByte())
                    && (items.valueEnd() - items.valueStart() > Limits.RECORD_BYTES
                            || isCollection.test(items)
                            || leadsToKeyField(pointer, key));
            Spelling spelling = speller.of(items, array ? null : key, style, nested);
            out.add(Event.put(cause, pointer, key, spelling.encode()));
            if (nested) {
                Style inner = style.nested(items.firstByte() == '[');
                split(Pointer.child(pointer, key), items.valueStart(), items.valueEnd(), inner, keyField);
            }
        }
        if (array && keyField == null) {
            out.add(Hidden.COUNTERS.put(cause, pointer, Json.number(items.index() + 1L)));
        }
    }

    /**
     * Returns a test for the top-level members that become collections at once. Any other member stays one record until
     * a read or a write first names it as a collection.
     */
    private Predicate<JsonItems> namedCollections(int opening) {
        boolean onlyObjects = true;
        for (JsonItems members = new JsonItems(text, opening); members.next(); ) {
            if (members.index() >= MOST_NAMED_COLLECTIONS) {
                return member -> false;
            }
            onlyObjects &= members.firstByte() == '{';
        }
        boolean isObjectOfRecords = onlyObjects;
        return member -> !isObjectOfRecords && holdsRecords(member.valueStart());
    }

    private boolean holdsRecords(int opening) {
        JsonItems items = new JsonItems(text, opening);
        while (items.index() < MOST_NAMED_COLLECTIONS && items.next()) {
            if (items.firstByte() != '{') {
                return false;
            }
        }
        return items.index() >= 0 || text[opening] == '[';
    }

    private boolean leadsToKeyField(String pointer, String key) {
        if (options.keyFields().isEmpty()) {
            return false;
        }
        String child = Pointer.child(pointer, key);
        return options.keyFields().keySet().stream()
                .anyMatch(keyed -> keyed.equals(child) || keyed.startsWith(child + "/"));
    }

    public static boolean hasUniqueIds(byte[] text, int opening) {
        DuplicateFinder finder = new DuplicateFinder();
        for (JsonItems items = new JsonItems(text, opening); items.next(); ) {
            String id = KeyField.read(text, items.start(), KeyField.DEFAULT);
            if (id == null) {
                return false;
            }
            finder.add(id, items.start());
        }
        return finder.groups(offset -> requireNonNull(KeyField.read(text, offset, KeyField.DEFAULT)))
                .isEmpty();
    }

    private Set<Integer> losers(int opening, @Nullable String keyField) {
        DuplicateFinder finder = new DuplicateFinder();
        for (JsonItems items = new JsonItems(text, opening); items.next(); ) {
            finder.add(keyAt(items.start(), keyField), items.start());
        }
        return finder.losers(source, text, offset -> keyAt(offset, keyField), options.duplicates());
    }

    /** Returns the name of the member at {@code start}, or the key field of the element there. */
    private String keyAt(int start, @Nullable String keyField) {
        String key = keyField == null
                ? JsonText.unquote(text, start, JsonText.endOfString(text, start))
                : KeyField.read(text, start, keyField);
        if (key == null) {
            throw new InvalidInputException(source + " has an item at " + SourceText.place(text, start)
                    + " without a string or number in " + JsonText.quoted(String.valueOf(keyField)) + " to key it by");
        }
        return key;
    }
}
