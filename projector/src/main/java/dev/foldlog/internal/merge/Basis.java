package dev.foldlog.internal.merge;

/**
 * What is known about the author of a save.
 *
 * @param actor who the history names
 * @param seenSeq the author had seen at least this state of the file
 * @param failed whether the author is a job that failed, whose deletions nobody vouches for
 */
public record Basis(String actor, long seenSeq, boolean failed) {
    private static final String OUTSIDE = "outside";

    /** Anyone, with a copy of any age. */
    public static final Basis UNKNOWN = new Basis(OUTSIDE, 0, false);

    /** Someone who started from the file as it was just before the save. */
    public static final Basis CURRENT = new Basis(OUTSIDE, Long.MAX_VALUE, false);

    public static final Basis GIT = new Basis("git", Long.MAX_VALUE, false);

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
