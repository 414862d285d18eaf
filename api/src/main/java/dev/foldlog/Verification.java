package dev.foldlog;

import java.util.List;
import java.util.OptionalLong;

/**
 * The result of a {@link Store#verify} that found no damage.
 *
 * @param anchor {@code SEQ:HASH} of the head, which vouches for all history up to it
 * @param fileSeq the seq that the file shows, if there is a file
 * @param tornBytes the size of an unfinished write at the end of the log, which the next writer sets aside
 * @param notices a line for each prune and erasure that the history records
 */
public record Verification(long head, String anchor, OptionalLong fileSeq, long tornBytes, List<String> notices) {}
