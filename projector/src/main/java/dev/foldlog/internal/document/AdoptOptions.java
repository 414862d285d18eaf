package dev.foldlog.internal.document;

import java.util.Map;

/**
 * What the user said about a file that is being adopted.
 *
 * @param keyFields by collection pointer
 */
public record AdoptOptions(Map<String, String> keyFields, Duplicates duplicates) {
    public static final AdoptOptions DEFAULT = new AdoptOptions(Map.of(), Duplicates.REFUSE);

    /** What to do with two records of one key. */
    public enum Duplicates {
        REFUSE,
        FIRST,
        LAST
    }
}
