package dev.foldlog.internal.projector.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.projector.hidden.Hidden;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;

/**
 * The names of request ids and of the hidden collections that hold their replies. Format 1, the first version of the
 * format on disk, named each such collection by its day.
 */
public final class RequestIds {

    private static final String REPLIES = Hidden.REPLIES.collection();
    private static final String ERASED = "$erased:";
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private RequestIds() {}

    /**
     * Returns the digest that replaces an id when the id contains an erased key. A repeat of the request is still
     * recognised by that digest.
     */
    public static String erased(String id) {
        return ERASED + HexFormat.of().formatHex(Digests.sha256().digest(id.getBytes(UTF_8)));
    }

    public static boolean isErased(String id) {
        return id.startsWith(ERASED);
    }

    public static boolean holdsReplies(String collection) {
        return collection.startsWith(REPLIES);
    }

    /**
     * Returns whether a collection holds format 1's replies of a day other than the day of {@code timeMillis} and the
     * day before. The checkpoints of format 1 may have dropped such a collection.
     */
    public static boolean expired(String collection, long timeMillis) {
        return holdsReplies(collection)
                && Character.isDigit(collection.charAt(REPLIES.length()))
                && !ofFormat1(timeMillis).contains(collection);
    }

    /** Returns format 1's collections for today and yesterday. */
    static List<String> ofFormat1(long timeMillis) {
        return List.of(REPLIES + day(timeMillis), REPLIES + (day(timeMillis) - 1));
    }

    static long day(long timeMillis) {
        return timeMillis / DAY_MILLIS;
    }
}
