package dev.foldlog.internal.projector.adopt;

import dev.foldlog.internal.format.style.Format;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about a file that is being adopted.
 *
 * @param keyFields the field that holds each item's key, by the pointer of the array
 * @param format null to go by the file's name
 */
public record AdoptOptions(
        Map<String, String> keyFields,
        Duplicates duplicates,
        @Nullable Format format,
        boolean dropComments) {
    public static final AdoptOptions DEFAULT = new AdoptOptions(Map.of(), Duplicates.REFUSE);

    /** What to do with records that have the same key: refuse the file, or keep only the first or the last. */
    public enum Duplicates {
        REFUSE,
        FIRST,
        LAST
    }

    public AdoptOptions(Map<String, String> keyFields, Duplicates duplicates) {
        this(keyFields, duplicates, null, false);
    }

    public AdoptOptions withKeyFields(Map<String, String> fields) {
        return new AdoptOptions(fields, duplicates, format, dropComments);
    }

    public AdoptOptions withFormat(@Nullable Format named) {
        return new AdoptOptions(keyFields, duplicates, named, dropComments);
    }

    public Format formatOf(Path file) {
        return format != null ? format : Format.ofName(file);
    }

    /** Returns whether adoption may leave something of the file out. */
    public boolean drops() {
        return dropComments || duplicates != Duplicates.REFUSE;
    }
}
