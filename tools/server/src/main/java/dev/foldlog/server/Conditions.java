package dev.foldlog.server;

import dev.foldlog.Precondition;
import dev.foldlog.error.InvalidInputException;
import io.javalin.http.Context;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's {@code If-Match} and {@code If-None-Match}, as section 13 of RFC 9110 defines them. */
record Conditions(@Nullable String match, @Nullable String noneMatch) {
    /** Matches one entity tag in a header's list. The tag may hold commas, and the list may have empty members. */
    private static final Pattern MEMBER = Pattern.compile("\\G[ \\t,]*+(W/)?\"([^\" \\t]*+)\"[ \\t]*+(?:,[ \\t,]*+|$)");

    /** Matches a tag that is a version. HTTP compares tags as text, so {@code "07"} must not match version 7. */
    private static final Pattern VERSION = Pattern.compile("[1-9]\\d{0,17}");

    /** The version of a record that does not exist. */
    private static final List<Long> MISSING = List.of(0L);

    static Conditions of(Context request) {
        return new Conditions(Headers.list(request, "If-Match"), Headers.list(request, "If-None-Match"));
    }

    /** Like {@link #of}, but refuses a malformed {@code If-None-Match}, which would let every write through. */
    static Conditions ofWrite(Context request) {
        Conditions conditions = of(request);
        String tags = conditions.noneMatch;
        if (tags != null && !tags.equals("*") && members(tags).isEmpty()) {
            throw new InvalidInputException("If-None-Match takes *, or ETags in their quotes");
        }
        return conditions;
    }

    boolean isEmpty() {
        return match == null && noneMatch == null;
    }

    /** Returns what must hold for a write to go ahead. */
    Precondition forWrite() {
        return withNoneMatch(withMatch(Precondition.none()));
    }

    /** Answers a read of something that exists with 412 or 304 if the conditions say so, and returns whether it did. */
    boolean answerRead(Context request, LongPredicate isAt) {
        if (!withMatch(Precondition.none()).holds(isAt)) {
            throw new Refusal(412, "conflict", "If-Match does not name the current ETag");
        }
        boolean unchanged = !withNoneMatch(Precondition.none()).holds(isAt);
        if (unchanged) {
            request.status(304);
        }
        return unchanged;
    }

    private Precondition withMatch(Precondition others) {
        if (match == null) {
            return others;
        }
        return match.equals("*") ? others.versionNotIn(MISSING) : others.versionIn(versions(match, false));
    }

    private Precondition withNoneMatch(Precondition others) {
        if (noneMatch == null) {
            return others;
        }
        return noneMatch.equals("*") ? others.versionIn(MISSING) : others.versionNotIn(versions(noneMatch, true));
    }

    private static List<Long> versions(String tags, boolean weakCounts) {
        return members(tags).stream()
                .filter(member -> weakCounts || member.group(1) == null)
                .map(member -> member.group(2))
                .filter(VERSION.asMatchPredicate())
                .map(Long::valueOf)
                .toList();
    }

    /** Returns the entity tags in a header's list, or none if the list is malformed. */
    private static List<MatchResult> members(String tags) {
        List<MatchResult> members = MEMBER.matcher(tags).results().toList();
        return !members.isEmpty() && members.get(members.size() - 1).end() == tags.length() ? members : List.of();
    }
}
