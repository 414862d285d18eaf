package dev.foldlog.internal.compactor.merge;

import dev.foldlog.internal.log.transaction.Origin;
import org.jspecify.annotations.Nullable;

/**
 * What is known about the author of a save.
 *
 * @param actor the kind of author, {@code outside} or {@code git}, which the history names by default
 * @param seenSeq the author had seen the file at this seq or a later one; 0 if nothing is known
 * @param failed whether the author is a job that failed, and so may have removed things that it did not mean to
 * @param givenActor the name for the history instead of {@code actor}, if the user gave one
 * @param note the remark for the history, if the user gave one
 */
public record SaveAuthor(
        String actor,
        long seenSeq,
        boolean failed,
        @Nullable String givenActor,
        @Nullable String note) {
    private static final String OUTSIDE = "outside";

    /** Anyone, with a copy of any age. */
    public static final SaveAuthor UNKNOWN = new SaveAuthor(OUTSIDE, 0, false, null, null);

    /** Someone who started from the file as it was just before the save. */
    public static final SaveAuthor CURRENT = new SaveAuthor(OUTSIDE, Long.MAX_VALUE, false, null, null);

    public static final SaveAuthor GIT = new SaveAuthor("git", Long.MAX_VALUE, false, null, null);

    public Origin origin() {
        return Origin.here().with(givenActor == null ? actor : givenActor, note);
    }

    /** Returns a job as an author. The name and the note are for the history, and never change how a save is judged. */
    public static SaveAuthor job(long seenSeq, boolean failed, @Nullable String name, @Nullable String note) {
        return new SaveAuthor(OUTSIDE, seenSeq, failed, name, note);
    }

    /** Returns whether the save is known to be finished and meant, so that it applies even if it removes everything. */
    public boolean isVouchedFor() {
        return seenSeq > 0 && !failed;
    }

    public boolean isGit() {
        return actor.equals(GIT.actor);
    }
}
