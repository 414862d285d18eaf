package dev.foldlog.internal.projector.adopt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.json.SourceText;
import dev.foldlog.internal.format.style.Envelope;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.format.style.Style;
import dev.foldlog.internal.format.style.ValueStyle;
import dev.foldlog.internal.format.tdl.TdlReader;
import dev.foldlog.internal.format.tdl.TdlRecord;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.state.Changes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a TDL file into the events that start its log: a collection for each tag, and a record for each command. */
public final class TdlAdoption {
    private final String source;
    private final byte[] text;
    private final AdoptOptions options;
    private final int start;

    /** The key attribute of each tag that has one. */
    private final Map<String, String> keyAttributes = new HashMap<>();

    private final Map<String, Long> counts = new LinkedHashMap<>();
    private final Set<Integer> losers = new HashSet<>();

    public TdlAdoption(String source, byte[] text, AdoptOptions options) {
        this.source = source;
        this.text = text;
        this.options = options;
        this.start = SourceText.afterByteOrderMark(text);
        TdlReader.checkText(source, text);
    }

    public void adopt(Cause cause, Changes out) {
        int[] data = survey();
        Style style = style(text, data[0]);
        String lineEnd = style.separator();
        String prefix = new String(text, 0, data[0], UTF_8);
        boolean blank = data[0] == data[1];
        String suffix = blank ? lineEnd : new String(text, data[1], text.length - data[1], UTF_8);
        out.add(Layout.setEnvelope(cause, new Envelope(Format.TDL, prefix, suffix, blank)));
        out.add(Layout.setShape(cause, "", new Shape(Shape.Container.OBJECT, null, null, style)));
        options.keyFields().forEach((pointer, field) -> out.add(Layout.planKeyField(cause, pointer, field)));
        for (String tag : counts.keySet()) {
            out.add(Event.put(cause, "", tag, Spelling.COLLECTION.encode()));
            Shape shape = new Shape(Shape.Container.ARRAY, keyAttributes.get(tag), null, style);
            out.add(Layout.setShape(cause, Pointer.child("", tag), shape));
        }
        ByteSink expected = new ByteSink(256);
        TdlReader reader = readerAt(start);
        int previousEnd = -1;
        for (TdlReader.Command command = reader.next();
                command != null;
                previousEnd = command.end(), command = reader.next()) {
            if (losers.contains(command.start())) {
                continue;
            }
            String key = keyAttributes.containsKey(command.tag())
                    ? key(command)
                    : Long.toString(counts.merge(command.tag(), 1L, Long::sum) - 1);
            Spelling spelling = spelling(text, previousEnd, command, style, expected);
            out.add(Event.put(cause, Pointer.child("", command.tag()), key, spelling.encode()));
        }
        counts.forEach((tag, count) -> {
            if (count > 0) {
                out.add(Hidden.COUNTERS.put(cause, Pointer.child("", tag), Json.number(count)));
            }
        });
    }

    /**
     * Makes a first pass that finds the tags, their key attributes and the duplicates. Returns two offsets: where the
     * first command starts, and where the last one ends.
     */
    private int[] survey() {
        Map<String, DuplicateFinder> finders = new LinkedHashMap<>();
        int[] data = {text.length, text.length};
        TdlReader reader = readerAt(start);
        for (TdlReader.Command command = reader.next(); command != null; command = reader.next()) {
            data[0] = Math.min(data[0], command.start());
            data[1] = command.end();
            String tag = Limits.checkText("a tag", command.tag());
            String named = options.keyFields().get(Pointer.child("", tag));
            String attribute = named != null ? named : TdlRecord.defaultKey(tag);
            if (counts.putIfAbsent(tag, 0L) == null && attribute != null) {
                keyAttributes.put(tag, attribute);
                finders.put(tag, new DuplicateFinder());
            }
            if (attribute != null) {
                requireNonNull(finders.get(tag)).add(key(command), command.start());
            }
        }
        for (DuplicateFinder finder : finders.values()) {
            IntFunction<String> keyAt =
                    offset -> key(requireNonNull(readerAt(offset).next()));
            losers.addAll(finder.losers(source, text, keyAt, options.duplicates()));
        }
        return data;
    }

    private String key(TdlReader.Command command) {
        String attribute = requireNonNull(keyAttributes.get(command.tag()));
        Json value = command.record().get(attribute);
        if (value == null || !value.isString()) {
            throw new InvalidInputException(source + " has " + JsonText.quoted(command.tag()) + " at "
                    + SourceText.place(text, command.start()) + " without " + JsonText.quoted(attribute)
                    + " to key it by; add it, or name another with " + Advice.KEY_ATTRIBUTE);
        }
        return Limits.checkText("a key", TdlRecord.key(attribute, Limits.checkText("a key", value.text())));
    }

    private TdlReader readerAt(int offset) {
        return new TdlReader(source, text, offset, options.dropComments());
    }

    /**
     * Returns a command's value, with the parts of its text that differ from what the style would produce.
     * {@code previousEnd} is where the command before it ends, or -1 for the first command.
     */
    public static Spelling spelling(
            byte[] text, int previousEnd, TdlReader.Command command, Style style, ByteSink scratch) {
        byte[] compact = command.record().toBytes();
        Limits.checkRecord(compact.length);
        if (command.hadComments()) {
            return new Spelling(compact, null, null, null, null);
        }
        scratch.truncate(0);
        String unit = style.values().unit();
        TdlRecord.write(command.tag(), command.record(), style.separator(), unit, scratch);
        byte[] spelled = Arrays.copyOfRange(text, command.start(), command.end());
        byte[] gap = previousEnd < 0 ? null : Arrays.copyOfRange(text, previousEnd, command.start());
        boolean usualGap = Arrays.equals(gap, style.separator().getBytes(UTF_8));
        boolean usualText = Arrays.equals(spelled, 0, spelled.length, scratch.array(), 0, scratch.size());
        return new Spelling(compact, usualGap ? null : gap, null, usualText ? null : spelled, null);
    }

    /** Returns the line end and indent of a text whose first command starts at {@code from}. */
    public static Style style(byte[] text, int from) {
        String lineEnd = lineEnd(text);
        return new Style("", lineEnd, "", "", "", ValueStyle.expanded(lineEnd, indent(text, from), ""));
    }

    private static String lineEnd(byte[] text) {
        int at = 0;
        while (at < text.length && text[at] != '\n') {
            at++;
        }
        return at > 0 && at < text.length && text[at - 1] == '\r' ? "\r\n" : "\n";
    }

    /** Returns the indent of the first body that has one. */
    private static String indent(byte[] text, int from) {
        Matcher body = Pattern.compile("\\{\r?\n([ \t]+)")
                .matcher(new String(text, from, Math.min(text.length - from, 64 << 10), ISO_8859_1));
        return body.find() ? body.group(1) : "    ";
    }
}
