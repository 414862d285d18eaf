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
 * Where the replies to requests with an id are remembered: in one hidden collection for each day that had any. A
 * record lists the days that are kept, as {@code [number, day, disputed, number, ...]}, and a day's collection is named by its
 * number. Checkpoints drop the days that the list has let go, and never ask a clock.
 *
 * <p>A clock can be wrong, so its word alone destroys nothing: see {@link #isOutlived}. An id is ignored from the second
 * day after its own, unless the clock has gone back or has leapt further than {@link #BELIEVABLE_DAYS}.
 */
public final class RequestDays {

    private static final String KEY = "days";
    private static final String PREFIX = Hidden.REPLIES.collection() + "n";

    /** Two days whose numbers differ by this much have at least 24 hours between them. */
    private static final long APART = 2;

    /** A longer step is taken for a wrong clock rather than for an idle store, since a wrong guess doubles a write. */
    private static final long BELIEVABLE_DAYS = 180;

    /** A day is disputed once a clock has shown a much earlier one. Either may be wrong, so it proves nothing. */
    private record Day(long number, long day, boolean disputed) {
        String collection() {
            return PREFIX + number;
        }
    }

    private final Layout.Source source;
    private final ToLongFunction<String> changedAt;
    private final long nowMillis;
    private final long today;

    /** Newest first. */
    private final List<Day> days;

    /** Reads the list in a state, whose collections last changed at the seqs that {@code changedAt} gives. */
    public RequestDays(Layout.Source source, ToLongFunction<String> changedAt, long nowMillis) {
        this.source = source;
        this.changedAt = changedAt;
        this.nowMillis = nowMillis;
        this.today = RequestIds.day(nowMillis);
        this.days = decode(source.get(Hidden.REPLY_DAYS.collection(), KEY));
    }

    /** Returns a test for the collections that will never be read again, given the records of {@link Hidden#REPLY_DAYS}. */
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

    /** Returns the events that remember a reply. The first of a day, or the first to dispute one, renews the list. */
    public List<Event> remember(String id, byte[] reply) {
        // A clock that is behind files under the latest day, so that the id still counts once the clock is put right.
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

    /** Returns whether the clock says, believably, that a day ended over 24 hours ago. */
    private boolean isPast(Day day) {
        return today - day.day >= APART && today - day.day <= BELIEVABLE_DAYS;
    }

    /**
     * Returns whether the log agrees with the clock that a day is over: after its last reply, another was remembered on
     * quite another day, and that day is past too. One jump of the clock, ahead or back, cannot bring about both.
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

    /** What format 1 remembered is older than the first listed day, and goes with it. */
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
