package dev.foldlog.internal.compactor.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonEquality;
import dev.foldlog.internal.format.json.Pointer;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Guesses from values alone what they identify. Texts identify a record, whereas flags, counters and statuses do not,
 * since two programs reach those by themselves.
 */
final class ValueHeuristics {
    private static final Pattern STATUS_FIELD =
            Pattern.compile("(?i).*(status|state|phase|stage|mode|level|priority|severity|result|outcome|kind|type)");
    private static final Pattern NAME_FIELD = Pattern.compile("(?i)[-_]?(id|key|name|title)");
    private static final Pattern STATUS_PHRASE =
            Pattern.compile("(?i)((in|on|not|to|needs?|under|won'?t|timed) \\w+|true|false|yes|no)");

    /**
     * Matches numbers, versions, dates and times. Of these, only a time with fractions of a second counts as a text,
     * because two programs are unlikely to write the same.
     */
    private static final Pattern NUMERIC = Pattern.compile("[-+\\d.,:/ TZv]*");

    private static final Pattern FINE_TIME = Pattern.compile(".*:\\d\\d\\.\\d{3}.*");
    private static final Pattern ONE_WORD = Pattern.compile("[\\p{IsLatin}_-]{0,24}");
    private static final int SHORTEST_NOVEL_TEXT = 8;

    private ValueHeuristics() {}

    /** Returns the texts in a value that a second program is unlikely to write without having read them. */
    static Set<String> novelTexts(byte[] value) {
        Set<String> texts = texts(value);
        texts.removeIf(text -> text.getBytes(UTF_8).length < SHORTEST_NOVEL_TEXT
                || ONE_WORD.matcher(text).matches());
        return texts;
    }

    /** Returns, in order, the strings in a value that are neither numbers nor statuses. */
    static Set<String> texts(byte[] value) {
        Set<String> texts = new LinkedHashSet<>();
        collect("", Json.of(value), texts);
        return texts;
    }

    /** Returns whether a value had texts, and has none of them after an edit. */
    static boolean losesAllText(byte[] old, byte[] edited) {
        Set<String> texts = texts(old);
        return !texts.isEmpty() && Collections.disjoint(texts, texts(edited));
    }

    static boolean isStatusField(String name) {
        return STATUS_FIELD.matcher(name).matches();
    }

    /**
     * Returns whether {@code edited} is the row {@code old} after an edit, rather than another row. It is if it keeps
     * its id or name, or most of its text, or, having no text, half of its fields. A value that one of the {@code
     * neighbours} has too identifies nothing.
     */
    static boolean sameRow(byte[] old, byte[] edited, List<Json> neighbours) {
        Json before = Json.of(old);
        Json after = Json.of(edited);
        if (JsonEquality.same(before, after)) {
            return true;
        }
        if (!before.isContainer() || !before.kind().equals(after.kind())) {
            return isText("", before) && after.isString() && isCorrection(before.text(), after.text());
        }
        List<String> names = before.isObject()
                ? List.copyOf(before.members().keySet())
                : IntStream.range(0, before.elements().size())
                        .mapToObj(Integer::toString)
                        .toList();
        int keptText = 0;
        int lostText = 0;
        int keptFields = 0;
        boolean keptOwnField = false;
        for (String name : names) {
            Json was = requireNonNull(Pointer.step(before, name));
            Json now = Pointer.step(after, name);
            boolean text = isText(name, was);
            boolean kept = JsonEquality.same(was, now)
                    || (text && now != null && now.isString() && isCorrection(was.text(), now.text()));
            boolean own =
                    kept && neighbours.stream().noneMatch(other -> JsonEquality.same(Pointer.step(other, name), was));
            if (own && NAME_FIELD.matcher(name).matches()) {
                return true;
            }
            keptText += text && own ? was.text().length() : 0;
            lostText += text && !kept ? was.text().length() : 0;
            keptFields += kept ? 1 : 0;
            keptOwnField |= own && !was.isBoolean() && !was.isNull() && !isStatusField(name);
        }
        return keptText + lostText > 0 ? keptText > lostText : keptOwnField && 2 * keptFields >= names.size();
    }

    /**
     * Returns whether one text is the other with a piece inserted or removed, or with a typo of up to two letters
     * corrected.
     */
    private static boolean isCorrection(String before, String after) {
        int shorter = Math.min(before.length(), after.length());
        int head = 0;
        while (head < shorter && before.charAt(head) == after.charAt(head)) {
            head++;
        }
        int tail = 0;
        while (head + tail < shorter
                && before.charAt(before.length() - 1 - tail) == after.charAt(after.length() - 1 - tail)) {
            tail++;
        }
        String removed = before.substring(head, before.length() - tail);
        String added = after.substring(head, after.length() - tail);
        if ((removed + added).chars().allMatch(Character::isDigit)) {
            return false; // "task 7" and "task 71" are two tasks.
        }
        boolean insideWord =
                head > 1 && Character.isLetter(before.charAt(head - 1)) && Character.isLetter(before.charAt(head - 2));
        return (removed.isEmpty() || added.isEmpty())
                ? shorter >= 4
                : shorter >= 6
                        && insideWord
                        && removed.length() <= 2
                        && added.length() <= 2
                        && (removed + added).chars().allMatch(Character::isLetter);
    }

    private static void collect(String name, Json value, Set<String> texts) {
        if (value.isObject()) {
            value.members().forEach((member, inner) -> collect(member, inner, texts));
        } else if (value.isArray()) {
            value.elements().forEach(inner -> collect(name, inner, texts));
        } else if (isText(name, value)) {
            texts.add(value.text());
        }
    }

    private static boolean isText(String name, Json value) {
        if (!value.isString() || isStatusField(name)) {
            return false;
        }
        String text = value.text();
        return !STATUS_PHRASE.matcher(text).matches()
                && (!NUMERIC.matcher(text).matches() || FINE_TIME.matcher(text).matches());
    }
}
