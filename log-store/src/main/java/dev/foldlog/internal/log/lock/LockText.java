package dev.foldlog.internal.log.lock;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The ways in which programs name themselves in a lock file.
 *
 * <pre>
 * 4242                              (alone on the first line, as foldlog writes it)
 * pid 4242 host build-1 ...
 * pid=4242 host=build-1             (or "pid: 4242"; on one line or several, in any order)
 * {"pid":4242,"hostname":"build-1"}
 * </pre>
 *
 * A misreading could break a live lock, so ambiguous text is taken to name no holder.
 */
final class LockText {
    private static final int QUOTED_CHARACTERS = 80;
    private static final Pattern PID = Pattern.compile("[1-9][0-9]{0,9}");
    private static final Pattern HOST = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.:-]{0,254}");
    private static final Pattern PID_PAIR = pair("pid");
    private static final Pattern HOST_PAIR = pair("host(?:_?name)?");

    /** Prose such as "pid 7 on build-1" may name a host in a way that we do not know, so it does not match. */
    private static final Pattern WORDS = Pattern.compile(
            "pid\\s+(\\S+)(?:\\s+host(?:name)?\\s+(\\S+)(?:\\s.*)?)?", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private LockText() {}

    static Optional<Holder> parse(String raw) {
        String text = raw.replace("\uFEFF", "").strip();
        List<String> lines = text.lines().map(String::strip).toList();
        if (!lines.isEmpty() && PID.matcher(lines.get(0)).matches()) {
            return Optional.of(withPidFirst(lines, text));
        }
        var words = WORDS.matcher(text);
        if (words.matches() && PID.matcher(words.group(1)).matches()) {
            return foreign(List.of(words.group(1)), words.group(2) == null ? List.of() : List.of(words.group(2)));
        }
        boolean halfWritten = text.startsWith("{") && !text.endsWith("}");
        return halfWritten ? Optional.empty() : foreign(values(PID_PAIR, text), values(HOST_PAIR, text));
    }

    /** Returns the start of the text in quotes, on one line, with nothing that a terminal would act on. */
    static String quote(String raw) {
        String text = raw.strip();
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().limit(QUOTED_CHARACTERS).forEach(character -> quoted.append(escaped(character)));
        return quoted.append(text.codePoints().count() > QUOTED_CHARACTERS ? "\"..." : "\"")
                .toString();
    }

    private static String escaped(int character) {
        if (character == '\n') {
            return "\\n";
        }
        if (character == '"' || character == '\\') {
            return "\\" + (char) character;
        }
        return Character.isISOControl(character) || Character.getType(character) == Character.FORMAT
                ? "\\u%04x".formatted(character)
                : Character.toString(character);
    }

    private static Holder withPidFirst(List<String> lines, String text) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (String line : lines) {
            int equals = line.indexOf('=');
            if (equals > 0) {
                fields.put(line.substring(0, equals), line.substring(equals + 1));
            }
        }
        values(HOST_PAIR, text).forEach(host -> fields.putIfAbsent("host", host));
        return new Holder(Long.parseLong(lines.get(0)), fields);
    }

    /** Only the pid and the host are taken, since another program's "start" or "token" does not mean what ours does. */
    private static Optional<Holder> foreign(List<String> pids, List<String> hosts) {
        if (pids.size() != 1
                || !PID.matcher(pids.get(0)).matches()
                || hosts.size() > 1
                || !hosts.stream().allMatch(HOST.asMatchPredicate())) {
            return Optional.empty();
        }
        return Optional.of(
                new Holder(Long.parseLong(pids.get(0)), hosts.isEmpty() ? Map.of() : Map.of("host", hosts.get(0))));
    }

    /** Matches {@code key=value}, {@code key: value} and {@code "key": "value"}, but not the end of a longer key. */
    private static Pattern pair(String key) {
        return Pattern.compile(
                "(?<![\\w.-])" + key + "(?:[\"']\\s*:\\s*|[ \\t]*[=:][ \\t]*)[\"']?([^\\s\"',;}]*)",
                Pattern.CASE_INSENSITIVE);
    }

    private static List<String> values(Pattern pair, String text) {
        return pair.matcher(text)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }
}
