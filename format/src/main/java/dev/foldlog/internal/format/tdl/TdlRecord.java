package dev.foldlog.internal.format.tdl;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts between a TDL command and a JSON object. Each attribute is a member, and four reserved members hold the
 * rest:
 *
 * <pre>
 * $tag   the tag, inside a body; left out for a top-level command
 * $more  [name, value] pairs, from the first name that repeats or is one of these four
 * $body  the commands of the body
 * $args  the words of a tag that is no XML name
 * </pre>
 */
public final class TdlRecord {
    static final String TAG = "$tag";
    static final String MORE = "$more";
    static final String BODY = "$body";
    static final String ARGUMENTS = "$args";
    static final Set<String> RESERVED = Set.of(TAG, MORE, BODY, ARGUMENTS);

    private static final Pattern XML_NAME = Pattern.compile("[A-Za-z_:\\P{ASCII}][-.\\w:\\P{ASCII}]*");

    private TdlRecord() {}

    static boolean takesAttributes(String tag) {
        return XML_NAME.matcher(tag).matches();
    }

    /** Returns the attribute that identifies a command of this tag unless users name another, or null if none does. */
    public static @Nullable String defaultKey(String tag) {
        return tag.equals("INSTALLER") ? "-name" : tag.equals("FILEINFO") ? "-targets" : null;
    }

    /**
     * Returns the key that an attribute's value stands for. The value of {@code -targets} is a Tcl list, so all
     * spellings of one list give the same key.
     */
    public static String key(@Nullable String attribute, String value) {
        return "-targets".equals(attribute) ? TclWords.canonicalList(value) : value;
    }

    /** Returns a value as TDL gives it back, with every scalar as a string, or refuses what TDL cannot hold. */
    public static Json admit(String tag, Json value) {
        return admit(tag, value, Json.object());
    }

    private static Json admit(String tag, Json value, Json record) {
        if (!value.isObject()) {
            throw refusal("a record is an object of attributes, not " + value.kind());
        }
        Map<String, Json> members = new LinkedHashMap<>(value.members());
        Json named = members.remove(TAG);
        if (named != null && !named.text().equals(tag)) {
            throw refusal("\"$tag\" must be the collection's name, " + JsonText.quoted(tag));
        }
        if (!takesAttributes(tag)) {
            Json arguments = requireNonNullElse(members.remove(ARGUMENTS), Json.array());
            if (!members.isEmpty()) {
                throw refusal(JsonText.quoted(tag) + " is no XML name, so it takes \"$args\" and nothing else");
            }
            return record.with(
                    ARGUMENTS, Json.array(items(ARGUMENTS, arguments), argument -> word(ARGUMENTS, argument)));
        }
        if (members.containsKey(ARGUMENTS)) {
            throw refusal(JsonText.quoted(tag) + " takes attributes, not \"$args\"");
        }
        Json more = members.remove(MORE);
        Json body = members.remove(BODY);
        members.forEach((name, attribute) -> record.with(name, word(name, attribute)));
        for (Json pair : more == null ? List.<Json>of() : items(MORE, more)) {
            List<Json> words = items(MORE, pair);
            if (words.size() != 2) {
                throw refusal("\"$more\" holds [name, value] pairs");
            }
            addAttribute(record, word(MORE, words.get(0)).text(), word(MORE, words.get(1)));
        }
        return body == null ? record : record.with(BODY, Json.array(items(BODY, body), TdlRecord::admitChild));
    }

    private static Json admitChild(Json child) {
        Json tag = child.get(TAG);
        if (tag == null || !tag.isString()) {
            throw refusal("each item of \"$body\" is an object with a \"$tag\"");
        }
        return admit(tag.text(), child, Json.object().with(TAG, tag));
    }

    static void addAttribute(Json record, String name, Json value) {
        if (record.get(MORE) == null && record.get(name) == null && !RESERVED.contains(name)) {
            record.with(name, value);
        } else {
            Json more = record.members().computeIfAbsent(MORE, absent -> Json.array());
            more.elements().add(Json.array(List.of(Json.string(name), value), Function.identity()));
        }
    }

    /** Writes a command without a line end. {@code lineStart} is the line end and indent before it. */
    public static void write(String tag, Json record, String lineStart, String unit, ByteSink out) {
        out.putUtf8(TclWords.spell(tag));
        record.members().forEach((name, value) -> {
            switch (name) {
                case TAG -> {}
                case ARGUMENTS -> writeWords(value, out);
                case MORE -> value.elements().forEach(pair -> writeWords(pair, out));
                case BODY -> {
                    out.putAscii(" {");
                    for (Json child : value.elements()) {
                        out.putAscii(lineStart).putAscii(unit);
                        write(child.require(TAG).text(), child, lineStart + unit, unit, out);
                    }
                    out.putAscii(value.elements().isEmpty() ? "" : lineStart).put('}');
                }
                default -> out.put(' ').putUtf8(TclWords.spell(name)).put(' ').putUtf8(TclWords.spell(value.text()));
            }
        });
    }

    private static void writeWords(Json words, ByteSink out) {
        words.elements().forEach(word -> out.put(' ').putUtf8(TclWords.spell(word.text())));
    }

    private static List<Json> items(String name, Json array) {
        if (!array.isArray()) {
            throw refusal(JsonText.quoted(name) + " takes an array, not " + array.kind());
        }
        return array.elements();
    }

    private static Json word(String name, Json value) {
        if (value.isContainer() || value.isNull()) {
            throw refusal(
                    JsonText.quoted(name) + " is " + value.kind() + ", but a value is a string, a number or a boolean");
        }
        return Json.string(value.text());
    }

    private static InvalidInputException refusal(String problem) {
        return new InvalidInputException("TDL cannot hold this: " + problem);
    }
}
