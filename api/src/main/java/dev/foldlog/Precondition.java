package dev.foldlog;

import dev.foldlog.error.ConflictException;
import java.util.Collection;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/**
 * What must hold of a record for a {@link Step} to go ahead, in the manner of HTTP's {@code If-Match} and
 * {@code If-None-Match}. If it does not hold, the request fails with a {@link ConflictException} that has the record's
 * version. Start from {@link #none}; each method returns a stricter copy.
 */
public final class Precondition {
    private final Predicate<LongPredicate> rule;

    /**
     * The rule is given a predicate that says whether the record is at a given version. A missing record is at version
     * 0.
     */
    private Precondition(Predicate<LongPredicate> rule) {
        this.rule = rule;
    }

    /** Returns a precondition that always holds. */
    public static Precondition none() {
        return new Precondition(isAt -> true);
    }

    /** Requires the record to be at one of these versions. Version 0 stands for a missing record. */
    public Precondition versionIn(Collection<Long> versions) {
        return new Precondition(rule.and(atAny(versions)));
    }

    /** Requires the record to be at none of these versions. If 0 is among them, the record must exist. */
    public Precondition versionNotIn(Collection<Long> versions) {
        return new Precondition(rule.and(atAny(versions).negate()));
    }

    /**
     * Returns whether this holds of a record. {@code isAt} says whether the record is at a given version, as
     * {@link RecordView#isAt} does.
     */
    public boolean holds(LongPredicate isAt) {
        return rule.test(isAt);
    }

    Precondition and(Precondition other) {
        return new Precondition(rule.and(other.rule));
    }

    private static Predicate<LongPredicate> atAny(Collection<Long> versions) {
        List<Long> copy = List.copyOf(versions);
        return isAt -> copy.stream().anyMatch(isAt::test);
    }
}
