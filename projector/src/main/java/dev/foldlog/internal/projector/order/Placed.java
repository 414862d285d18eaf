package dev.foldlog.internal.projector.order;

import dev.foldlog.internal.projector.entry.Entry;
import org.jspecify.annotations.Nullable;

/**
 * A stored record of the collection at {@code pointer}, with its place in the file.
 *
 * @param given the place that it was given, or null if it stands where it was inserted
 */
public record Placed(String pointer, Entry entry, @Nullable Place given) {
    public Place place() {
        return given != null ? given : Place.of(entry.position());
    }

    /**
     * Compares by place, and then by position. Two writers that did not see each other's work may give two records the
     * same place, and then the older record comes first.
     */
    public static int compare(Placed left, Placed right) {
        int byPlace =
                left.given == null && right.given == null ? 0 : left.place().compareTo(right.place());
        return byPlace != 0 ? byPlace : Long.compare(left.entry.position(), right.entry.position());
    }
}
