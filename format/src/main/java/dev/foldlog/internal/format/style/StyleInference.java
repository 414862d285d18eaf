package dev.foldlog.internal.format.style;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.foldlog.internal.format.json.JsonItems;
import dev.foldlog.internal.format.json.JsonText;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Learns a container's {@link Style} from its text. */
public final class StyleInference {
    private static final int SAMPLES = 16;

    private final byte[] text;

    private StyleInference(byte[] text) {
        this.text = text;
    }

    /**
     * Returns the style of the container from {@code opening} to {@code end}. Whatever its text gives no example of is
     * taken from {@code assumed}.
     */
    public static Style of(byte[] text, int opening, int end, Style assumed) {
        return new StyleInference(text).container(opening, end, assumed);
    }

    private Style container(int opening, int end, Style assumed) {
        JsonItems items = new JsonItems(text, opening);
        if (!items.next()) {
            return assumed.withEmpty(between(opening + 1, end - 1));
        }
        String open = between(opening + 1, items.start());
        String close = spaceBefore(end - 1);
        boolean object = text[opening] == '{';
        String colon = object ? between(items.nameEnd(), items.valueStart()) : assumed.colon();
        String unit = unit(open, close, assumed.values().unit());
        String separator = !items.isLast()
                ? spaceAfter(items.delimiter())
                : ValueStyle.breaksLine(open) ? ValueStyle.lastLine(open) : afterColon(colon);
        Map<ValueStyle, Integer> votes = new LinkedHashMap<>();
        do {
            if (items.firstByte() == '{') {
                sample(items.valueStart(), items.valueEnd(), unit)
                        .ifPresent(style -> votes.merge(style, 1, Integer::sum));
            }
        } while (items.index() < SAMPLES && items.next());
        ValueStyle values;
        if (!votes.isEmpty()) {
            values = Collections.max(votes.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
        } else if (ValueStyle.breaksLine(separator)) {
            values = ValueStyle.expanded(ValueStyle.lastLine(separator), unit, colon);
        } else {
            String pad = object && !ValueStyle.breaksLine(open) ? open : "";
            values = new ValueStyle("", unit, separator.isEmpty() && !object ? ":" : colon, separator, pad);
        }
        // A container with a single item on one line has no comma of its own, so the commas inside that item decide
        // whether a space follows a comma.
        boolean single = items.index() == 0 && !ValueStyle.breaksLine(open) && !values.isExpanded();
        return new Style(open, single ? values.comma() : separator, close, "", object ? colon : values.colon(), values);
    }

    /**
     * Returns the style that one object shows, if it shows one. Arrays are not sampled, because formatters put short
     * arrays on one line whatever their style is.
     */
    private Optional<ValueStyle> sample(int opening, int end, String outerUnit) {
        JsonItems members = new JsonItems(text, opening);
        if (!members.next()) {
            return Optional.empty();
        }
        String open = between(opening + 1, members.start());
        String close = spaceBefore(end - 1);
        String colon = between(members.nameEnd(), members.valueStart());
        if (ValueStyle.breaksLine(open) && ValueStyle.breaksLine(close)) {
            return Optional.of(ValueStyle.expanded(ValueStyle.lastLine(close), unit(open, close, outerUnit), colon));
        }
        String comma = members.isLast() ? afterColon(colon) : spaceAfter(members.delimiter());
        return ValueStyle.breaksLine(open + colon + comma)
                ? Optional.empty()
                : Optional.of(new ValueStyle("", outerUnit, colon, comma, open));
    }

    private static String unit(String open, String close, String otherwise) {
        String inner = ValueStyle.lastLine(open);
        String outer = ValueStyle.lastLine(close);
        return ValueStyle.breaksLine(close) && inner.startsWith(outer) ? inner.substring(outer.length()) : otherwise;
    }

    private static String afterColon(String colon) {
        return colon.endsWith(" ") ? " " : "";
    }

    private String spaceAfter(int offset) {
        return between(offset + 1, JsonText.skipSpace(text, offset + 1));
    }

    private String spaceBefore(int offset) {
        int start = offset;
        while (JsonText.isSpace(text[start - 1])) {
            start--;
        }
        return between(start, offset);
    }

    private String between(int from, int to) {
        return new String(text, from, to - from, ISO_8859_1);
    }
}
