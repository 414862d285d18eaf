package dev.foldlog.internal.projector.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.projector.hidden.Hidden;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;

/** Names the hidden collections that hold the replies to requests with an id. Format 1 named each by its day. */
public final class RequestIds {

    private static final String ERASED = "$erased:";
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private RequestIds() {}

    /** Returns the name that an erasure gives to an id which holds the erased key, so that it still stops a repeat. */
    public static String erased(String id) {
        return ERASED + HexFormat.of().formatHex(Digests.sha256().digest(id.getBytes(UTF_8)));
    }

    public static boolean isErased(String id) {
        return id.startsWith(ERASED);
    }

    public static boolean holdsReplies(String collection) {
        return collection.startsWith(Hidden.REPLIES.collection());
    }

    /** Returns whether this is a day of format 1 that its checkpoints may have dropped by then. */
    public static boolean expired(String collection, long timeMillis) {
        return holdsReplies(collection)
                && Character.isDigit(
                        collection.charAt(Hidden.REPLIES.collection().length()))
                && !ofFormat1(timeMillis).contains(collection);
    }

    /** Returns format 1's collections for today and yesterday. */
    static List<String> ofFormat1(long timeMillis) {
        return List.of(
                Hidden.REPLIES.collection() + day(timeMillis), Hidden.REPLIES.collection() + (day(timeMillis) - 1));
    }

    static long day(long timeMillis) {
        return timeMillis / DAY_MILLIS;
    }
}
