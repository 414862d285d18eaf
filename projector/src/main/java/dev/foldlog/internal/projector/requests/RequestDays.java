package dev.foldlog.internal.projector.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.layout.Layout;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the replies to requests with an id, in one hidden collection for each day that had any.
 *
 * <p>One record lists the days that are kept, as {@code [number, day, disputed, number, ...]}. The number counts the
 * listed days and names a day's collection, and the day is counted from 1970. A checkpoint drops the collections that
 * are no longer listed, and so needs no clock.
 *
 * <p>A clock can be wrong, so replies are never dropped on the clock's word alone: see {@link #isOutlived}. The clock
 * does decide when an id stops counting as a repeat. That is from the second day after its own, unless the clock has
 * gone back or has jumped further than {@link #BELIEVABLE_DAYS}.
 */
public final class RequestDays {

    private static final String KEY = "days";
    private static final String PREFIX = Hidden.REPLIES.collection() + "n";

    /** Two days that differ by this much have at least 24 hours between them. */
    private static final long APART = 2;

    /**
     * If the clock moves on by more days than this, it is taken to be wrong, although the store may just have been
     * idle. That is the safer guess, because forgetting an id too early lets a write be made twice.
     */
    private static final long BELIEVABLE_DAYS = 180;

    /**
     * One listed day. It becomes disputed when a later request's clock shows a day at least {@link #APART} earlier.
     * Either clock may have been wrong, so a disputed day is no evidence that another day is over.
     */
    private record Day(long number, long day, boolean disputed) {
        String collection() {
            return PREFIX + number;
        }
    }

    private final Layout.RecordSource source;
    private final ToLongFunction<String> changedAt;
    private final long nowMillis;
    private final long today;

    /** Newest first. */
    private final List<Day> days;

    /** Reads the list in a state, whose collections last changed at the seqs that {@code changedAt} gives. */
    public RequestDays(Layout.RecordSource source, ToLongFunction<String> changedAt, long nowMillis) {
        this.source = source;
        this.changedAt = changedAt;
        this.nowMillis = nowMillis;
        this.today = RequestIds.day(nowMillis);
        this.days = decode(source.get(Hidden.REPLY_DAYS.collection(), KEY));
    }

    /**
     * Returns a test for the collections that will never be read again, given the records of {@link Hidden#REPLY_DAYS}.
     */
    public static Predicate<String> dropped(Iterator<Entry> records) {
        List<Day> days = decode(records.hasNext() ? records.next() : null);
        return collection -> {
            if (days.isEmpty() || !RequestIds.holdsReplies(collection)) {
                return false;
            }
            if (!collection.startsWith(PREFIX)) {
                return !keepsFormat1(days);
            }
            long number = Long.parseLong(collection.substring(PREFIX.length()));
            return number < days.get(0).number && days.stream().noneMatch(day -> day.number == number);
        };
    }

    /** Returns the reply that is remembered for an id, or null. */
    public @Nullable Entry find(String id) {
        List<String> collections = new ArrayList<>();
        for (Day day : days) {
            if (!isPast(day) && !isOutlived(day)) {
                collections.add(day.collection());
            }
        }
        if (keepsFormat1(days)) {
            collections.addAll(RequestIds.ofFormat1(nowMillis));
        }
        String erased = RequestIds.erased(id);
        for (String collection : collections) {
            Entry reply = source.get(collection, id);
            reply = reply != null ? reply : source.get(collection, erased);
            if (reply != null) {
                return reply;
            }
        }
        return null;
    }

    /**
     * Returns the events that remember a reply. They also rewrite the list of days, if this reply starts a new day or
     * disputes a listed one.
     */
    public List<Event> remember(String id, byte[] reply) {
        // If the clock is behind a listed day, the reply is filed under the latest such day. The id then still counts
        // as a repeat once the clock is put right.
        Day latest = null;
        for (Day day : days) {
            if (day.day >= (latest == null ? today : latest.day + 1) && day.day - today <= BELIEVABLE_DAYS) {
                latest = day;
            }
        }
        List<Day> renewed = new ArrayList<>();
        Day filed = latest != null ? latest : new Day(days.isEmpty() ? 1 : days.get(0).number + 1, today, false);
        if (latest == null) {
            renewed.add(filed);
        }
        boolean changed = latest == null;
        for (Day day : days) {
            boolean disputed = day.disputed || day.day - today >= APART;
            changed |= disputed != day.disputed;
            if (latest != null || !isOutlived(day)) {
                renewed.add(new Day(day.number, day.day, disputed));
            }
        }
        Event remembered = Event.put(Cause.REMEMBER, filed.collection(), id, reply);
        return changed
                ? List.of(Event.put(Cause.REMEMBER, Hidden.REPLY_DAYS.collection(), KEY, encode(renewed)), remembered)
                : List.of(remembered);
    }

    /** Returns whether, by the clock, a day ended over 24 hours ago, but not so long ago that the clock is doubted. */
    private boolean isPast(Day day) {
        return today - day.day >= APART && today - day.day <= BELIEVABLE_DAYS;
    }

    /**
     * Returns whether a day's replies may be dropped, because the log confirms that the day is over. That takes two
     * things: after the day's last reply, another reply was filed under a day at least {@link #APART} away, and that
     * other day is now past too. A single jump of the clock, ahead or back, cannot cause both.
     */
    private boolean isOutlived(Day day) {
        if (Math.abs(today - day.day) >= APART) {
            for (Day witness : days) {
                if (!witness.disputed
                        && isPast(witness)
                        && Math.abs(witness.day - day.day) >= APART
                        && changedAt.applyAsLong(witness.collection()) > changedAt.applyAsLong(day.collection())) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * Returns whether the replies that format 1 stored still count. They are older than the first day that was ever
     * listed, so they are kept for as long as that day is.
     */
    private static boolean keepsFormat1(List<Day> days) {
        return days.isEmpty() || days.get(days.size() - 1).number == 1;
    }

    private static byte[] encode(List<Day> days) {
        StringJoiner list = new StringJoiner(",", "[", "]");
        for (Day day : days) {
            list.add(day.number + "," + day.day + "," + day.disputed);
        }
        return list.toString().getBytes(UTF_8);
    }

    private static List<Day> decode(@Nullable Entry list) {
        List<Day> days = new ArrayList<>();
        List<Json> numbers = list == null ? List.of() : Json.of(list.value()).elements();
        for (int i = 0; i < numbers.size(); i += 3) {
            days.add(new Day(
                    numbers.get(i).longValue(),
                    numbers.get(i + 1).longValue(),
                    numbers.get(i + 2).isTrue()));
        }
        return days;
    }
}
