package dev.foldlog.internal.projector.order;

import dev.foldlog.internal.format.json.Json;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where a record stands in the file, as a list of numbers. Places compare number by number, and a place comes before
 * any longer one that starts with it.
 *
 * <p>A record that was never moved has its position as its only number. So {@code [7, 0]} lies just after the record at
 * position 7, even if that record has been deleted. There is always room between two places, so placing one record
 * never moves another.
 */
public final class Place implements Comparable<Place> {
    /** Before every record. */
    public static final Place TOP = of(0);

    private final long[] steps;

    private Place(long... steps) {
        this.steps = steps;
    }

    /** Returns the place of a record that stands where it was inserted. */
    public static Place of(long position) {
        return new Place(position);
    }

    public static Place decode(Json json) {
        return new Place(json.elements().stream().mapToLong(Json::longValue).toArray());
    }

    public Json encode() {
        return Json.array(Arrays.stream(steps).boxed().toList(), Json::number);
    }

    /** Returns a place after this one, and before both the next position and {@code limit}. */
    public Place followerBefore(@Nullable Place limit) {
        if (steps.length > 1) {
            Place sibling = new Place(steps.clone());
            sibling.steps[steps.length - 1]++;
            if (limit == null || sibling.compareTo(limit) < 0) {
                return sibling;
            }
        }
        Place child = new Place(Arrays.copyOf(steps, steps.length + 1));
        if (limit != null && Arrays.mismatch(steps, limit.steps) == steps.length) {
            child.steps[steps.length] = limit.steps[steps.length] - 1;
        }
        return child;
    }

    @Override
    public int compareTo(Place other) {
        return Arrays.compare(steps, other.steps);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Place place && Arrays.equals(steps, place.steps);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(steps);
    }
}
