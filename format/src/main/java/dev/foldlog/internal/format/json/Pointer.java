package dev.foldlog.internal.format.json;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A JSON Pointer, by RFC 6901.
 *
 * @param byKeys whether a segment of digits within an array is an item's key, rather than its index
 */
public record Pointer(List<String> segments, String text, boolean byKeys) {
    public static final Pointer ROOT = new Pointer(List.of(), "", false);

    private static final Pattern BAD_ESCAPE = Pattern.compile("~(?![01])");

    public static Pointer parse(String text) {
        if (text.isEmpty()) {
            return ROOT;
        }
        if (text.charAt(0) != '/'
                || (text.indexOf('~') >= 0 && BAD_ESCAPE.matcher(text).find())) {
            throw new InvalidInputException(
                    JsonText.quoted(text) + " is not a JSON Pointer: it must start with /, and spell ~ as ~0");
        }
        List<String> segments = new ArrayList<>();
        for (String segment : text.substring(1).split("/", -1)) {
            segments.add(segment.replace("~1", "/").replace("~0", "~"));
        }
        return new Pointer(List.copyOf(segments), text, false);
    }

    /** Parses a pointer whose segments are all keys, even where they are digits within an array. */
    public static Pointer stored(String text) {
        return new Pointer(parse(text).segments, text, true);
    }

    /**
     * Parses what users may write to name a collection, which is an object or an array of records: either the name of a
     * top-level member, or a pointer.
     */
    public static Pointer ofCollection(String nameOrPointer) {
        Limits.checkText("the collection's name", nameOrPointer);
        Pointer pointer = parse(
                nameOrPointer.isEmpty() || nameOrPointer.startsWith("/") ? nameOrPointer : child("", nameOrPointer));
        if (pointer.segments.size() >= Limits.NESTING) {
            throw new InvalidInputException(
                    "the collection nests deeper than the limit of " + Limits.NESTING + " levels");
        }
        return pointer;
    }

    /** Returns the shortest text that {@link #ofCollection} reads as this pointer. */
    public static String collectionName(String pointer) {
        if (pointer.length() < 2
                || pointer.lastIndexOf('/') != 0
                || pointer.startsWith("/~1")
                || pointer.startsWith("/$")) {
            return pointer;
        }
        return parse(pointer).last();
    }

    /** Returns the words for a collection in a message. */
    public static String describe(String pointer) {
        return pointer.isEmpty() ? "the top level" : JsonText.quoted(collectionName(pointer));
    }

    public static String child(String pointer, String segment) {
        return pointer + "/" + segment.replace("~", "~0").replace("/", "~1");
    }

    /** Returns the array index that a segment spells, or -1. */
    public static int index(String segment) {
        int length = segment.length();
        if (length == 0 || length > 9 || (length > 1 && segment.charAt(0) == '0')) {
            return -1;
        }
        for (int i = 0; i < length; i++) {
            if (segment.charAt(i) < '0' || segment.charAt(i) > '9') {
                return -1;
            }
        }
        return Integer.parseInt(segment);
    }

    /** Returns the member or element that one segment names, or null. */
    public static @Nullable Json step(Json container, String segment) {
        if (!container.isArray()) {
            return container.get(segment);
        }
        int index = index(segment);
        return index >= 0 && index < container.elements().size()
                ? container.elements().get(index)
                : null;
    }

    /** Returns the words for one of this collection's records in a message. */
    public String describeRecord(String key) {
        return JsonText.quoted(key) + (isRoot() ? "" : " in " + describe(text));
    }

    public boolean isRoot() {
        return segments.isEmpty();
    }

    /** Returns whether any segment could be an array index. Whether it is one depends on the document. */
    public boolean mayHoldIndex() {
        for (int i = 0; i < segments.size(); i++) {
            if (index(segments.get(i)) >= 0) {
                return true;
            }
        }
        return false;
    }

    public String last() {
        return segments.get(segments.size() - 1);
    }

    public Pointer parent() {
        return new Pointer(segments.subList(0, segments.size() - 1), text.substring(0, text.lastIndexOf('/')), byKeys);
    }

    public @Nullable Json find(Json root) {
        Json found = root;
        for (int i = 0; found != null && i < segments.size(); i++) {
            found = step(found, segments.get(i));
        }
        return found;
    }
}
