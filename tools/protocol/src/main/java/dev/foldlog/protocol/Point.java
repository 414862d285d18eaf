package dev.foldlog.protocol;

import static java.util.Objects.requireNonNull;

import dev.foldlog.Timeline;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.JsonText;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A point in history as users write it: a seq, an ISO date or time, or an age such as {@code 2h}. A date is a whole
 * day.
 *
 * @param seq the seq, or -1 if the point is given as a date, a time or an age
 * @param assumedZone the zone that was used because the text named none
 */
public record Point(
        long seq, Instant start, Instant end, @Nullable ZoneId assumedZone) {
    private static final Pattern AGE = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(ms|s|m|h|d|w)?");
    private static final Map<String, Long> UNIT_MILLIS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L, "w", 604_800_000L);

    public static Point parse(String text) {
        return parse(text, Clock.systemUTC(), ZoneId.systemDefault());
    }

    public static Point parse(String text, Clock clock, ZoneId localZone) {
        if (text.matches("\\d{1,18}")) {
            return new Point(Long.parseLong(text), Instant.EPOCH, Instant.EPOCH, null);
        }
        if (AGE.matcher(text).matches() && Character.isLetter(text.charAt(text.length() - 1))) {
            return at(clock.instant().minus(age(text)), null);
        }
        try {
            if (!text.contains("T") && !text.contains(" ")) {
                TemporalAccessor date = DateTimeFormatter.ISO_DATE.parse(text);
                ZoneId named = date.query(TemporalQueries.zone());
                ZoneId zone = named != null ? named : localZone;
                LocalDate day = LocalDate.from(date);
                return new Point(
                        -1,
                        day.atStartOfDay(zone).toInstant(),
                        day.plusDays(1).atStartOfDay(zone).toInstant().minusMillis(1),
                        named == null ? zone : null);
            }
            TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parse(text.replace(' ', 'T'));
            return time.query(TemporalQueries.zone()) != null
                    ? at(Instant.from(time), null)
                    : at(LocalDateTime.from(time).atZone(localZone).toInstant(), localZone);
        } catch (DateTimeException e) {
            throw new InvalidInputException(
                    JsonText.quoted(text)
                            + " is not a point in history; give a seq (42), a date (2027-01-31), a time (2027-01-31T09:30Z) or an age (2h)",
                    e);
        }
    }

    /** Reads an age such as {@code 500ms}, {@code 1.5h} or {@code 7d}. A bare number is seconds. */
    public static Duration age(String text) {
        Matcher age = AGE.matcher(text);
        if (!age.matches()) {
            throw new InvalidInputException(JsonText.quoted(text)
                    + " is not an age; give a number and one of ms, s, m, h, d or w, such as 30s");
        }
        long unit = requireNonNull(UNIT_MILLIS.get(Objects.requireNonNullElse(age.group(2), "s")));
        return Duration.ofMillis(
                new BigDecimal(age.group(1)).multiply(BigDecimal.valueOf(unit)).longValue());
    }

    public boolean isSeq() {
        return seq >= 0;
    }

    /** Returns the seq that was the head at this point, or refuses a point that the history does not have. */
    public long seqIn(Timeline timeline) {
        return isSeq() ? timeline.require(seq) : timeline.seqAt(end);
    }

    private static Point at(Instant time, @Nullable ZoneId assumedZone) {
        return new Point(-1, time, time, assumedZone);
    }
}
