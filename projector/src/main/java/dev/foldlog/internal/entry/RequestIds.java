package dev.foldlog.internal.entry;

import java.time.Duration;

/**
 * Where the replies to requests with an id are remembered: in one hidden collection a day. Only today's and
 * yesterday's are ever read, so an id lasts at least 24 hours, and checkpoints drop the older days without an event.
 */
public final class RequestIds {
    private static final String PREFIX = "$requests/";
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private RequestIds() {}

    public static String today(long timeMillis) {
        return PREFIX + timeMillis / DAY_MILLIS;
    }

    public static String yesterday(long timeMillis) {
        return today(timeMillis - DAY_MILLIS);
    }

    public static boolean holdsReplies(String collection) {
        return collection.startsWith(PREFIX);
    }

    public static boolean expired(String collection, long timeMillis) {
        return holdsReplies(collection)
                && !collection.equals(today(timeMillis))
                && !collection.equals(yesterday(timeMillis));
    }
}
