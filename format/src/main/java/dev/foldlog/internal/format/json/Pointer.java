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
 * @param byKeys whether digits within an array are an item's key, as in the log, rather than its index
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

    /** Reads the name under which the log knows a collection. */
    public static Pointer stored(String text) {
        return new Pointer(parse(text).segments, text, true);
    }

    /** Reads what users may write for a collection: a top-level name, or a pointer. */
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

    public static String child(String pointer, String segment) {
        return pointer + "/" + segment.replace("~", "~0").replace("/", "~1");
    }

    /** Returns the array index that a segment spells, or -1. */
    public static int index(String segment) {
        boolean digits =
                !segment.isEmpty() && segment.length() <= 9 && segment.chars().allMatch(c -> c >= '0' && c <= '9');
        return digits && (segment.length() == 1 || segment.charAt(0) != '0') ? Integer.parseInt(segment) : -1;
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
    public String describe(String key) {
        return JsonText.quoted(key) + (isRoot() ? "" : " in " + JsonText.quoted(collectionName(text)));
    }

    public boolean isRoot() {
        return segments.isEmpty();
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
