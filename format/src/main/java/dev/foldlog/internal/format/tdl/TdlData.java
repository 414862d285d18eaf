package dev.foldlog.internal.format.tdl;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.SourceText;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Converts a whole TDL text to JSON. */
public final class TdlData {
    private TdlData() {}

    /** Returns compact JSON: an object that has an array of commands for each tag. Comments are left out. */
    public static byte[] toJson(String source, byte[] text) {
        TdlReader.checkText(source, text);
        // The text is parsed twice: first to measure each tag's array, then to fill it in place. That spares two more
        // copies of a large file.
        Map<String, Integer> offsets = new LinkedHashMap<>();
        forEachCommand(source, text, (tag, record) -> offsets.merge(tag, record.length + 1, Integer::sum));
        ByteSink out = new ByteSink(offsets.entrySet().stream()
                                .mapToInt(tag -> Json.string(tag.getKey()).toBytes().length + tag.getValue() + 3)
                                .sum()
                        + (offsets.isEmpty() ? 2 : 1))
                .put('{');
        offsets.replaceAll((tag, length) -> {
            int offset = JsonText.quote(tag, out.putAscii(out.size() > 1 ? "," : ""))
                    .put(':')
                    .size();
            out.truncate(offset + length);
            out.put(']');
            return offset;
        });
        byte[] data = out.put('}').finish();
        forEachCommand(source, text, (tag, record) -> {
            int offset = offsets.merge(tag, record.length + 1, Integer::sum) - record.length - 1;
            data[offset] = (byte) (data[offset - 1] == ':' ? '[' : ',');
            System.arraycopy(record, 0, data, offset + 1, record.length);
        });
        return data;
    }

    private static void forEachCommand(String source, byte[] text, BiConsumer<String, byte[]> action) {
        TdlReader reader = new TdlReader(source, text, SourceText.afterByteOrderMark(text), true);
        for (TdlReader.Command command = reader.next(); command != null; command = reader.next()) {
            action.accept(command.tag(), command.record().toBytes());
        }
    }
}
