package dev.foldlog.internal.compactor.merge;

import dev.foldlog.internal.log.transaction.Origin;
import org.jspecify.annotations.Nullable;

/**
 * What is known about the author of a save.
 *
 * @param actor who the history names
 * @param seenSeq the author had seen at least this state of the file
 * @param failed whether the author is a job that failed, whose deletions nobody vouches for
 */
public record Basis(
        String actor,
        long seenSeq,
        boolean failed,
        @Nullable String givenActor,
        @Nullable String note) {
    private static final String OUTSIDE = "outside";

    /** Anyone, with a copy of any age. */
    public static final Basis UNKNOWN = new Basis(OUTSIDE, 0, false);

    /** Someone who started from the file as it was just before the save. */
    public static final Basis CURRENT = new Basis(OUTSIDE, Long.MAX_VALUE, false);

    public static final Basis GIT = new Basis("git", Long.MAX_VALUE, false);

    private Basis(String actor, long seenSeq, boolean failed) {
        this(actor, seenSeq, failed, null, null);
    }

    /** Adds what the history is to say. A given actor is only a name, and never changes how the save is judged. */
    public Basis creditedTo(@Nullable String name, @Nullable String remark) {
        return new Basis(actor, seenSeq, failed, name, remark);
    }

    public Origin origin() {
        return Origin.here().with(givenActor == null ? actor : givenActor, note);
    }

    public static Basis job(long seenSeq, boolean failed) {
        return new Basis(OUTSIDE, seenSeq, failed);
    }

    /** Returns whether somebody vouches that the save is finished and meant, even if it removes everything. */
    public boolean isVouchedFor() {
        return seenSeq > 0 && !failed;
    }

    public boolean isGit() {
        return actor.equals(GIT.actor);
    }
}
