package dev.foldlog;

import java.util.List;
import java.util.OptionalLong;

/**
 * What a store that passed {@link Store#verify} is like.
 *
 * @param anchor {@code SEQ:HASH} of the head, which vouches for all history up to it
 * @param fileSeq the seq that the file shows, if there is a file
 * @param tornBytes of an unfinished write at the end of the log, which the next writer sets aside
 * @param notices a line for each prune and erasure that the history records
 */
public record Verification(long head, String anchor, OptionalLong fileSeq, long tornBytes, List<String> notices) {}
