package dev.foldlog.internal.log;

/** What a {@link Committer} needs to know of a proposal. Only its {@link Decider} knows what the proposal asks for. */
public interface Submission {
    /** Returns about how much memory the proposal holds while it waits. */
    int weightBytes();

    /** Returns whether the reply waits for an fsync even in no-sync mode. */
    boolean demandsSync();

    /** Fails the proposal at once, unless it has its reply. This is the last resort when replying has itself failed. */
    void fail(Throwable failure);
}
