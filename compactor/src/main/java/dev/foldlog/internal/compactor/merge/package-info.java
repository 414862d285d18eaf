/**
 * Merges a save of the file, made by a person or another program, into the log.
 *
 * <p>{@link OutsideEdit} runs these steps for one save, given what is known of its {@link SaveAuthor}:
 *
 * <ol>
 *   <li>{@link ShownState} works out what the file showed just before the save.
 *   <li>{@link SaveDiff} compares the save with that state, by one {@link RowDiff} for each container. There {@link
 *       RowMatcher} finds each row's record ({@link KeylessRows} where rows have no keys) and notes it in {@link
 *       RowPairs}, {@link OrderDiff} finds what is missing or moved, and {@link RowDiff} what only has another key.
 *       Each difference is an {@link EditedRecord}.
 *   <li>{@link HoldBackRules} decides which differences a stale copy could explain. {@link UndoCheck} (for values) and
 *       {@link SwappedPair} (for moves) find the changes of the log that the save would undo, and {@link
 *       FreshnessEvidence} finds the newest change that its author must have seen. They read the log through {@link
 *       PastValues}.
 *   <li>{@link RecordMerge} logs the rest, merged by {@link ThreeWay} with the writes that the file had not shown yet.
 *       What is held back becomes an {@link OpenConflict}, and an {@link EditMark} ends the transaction.
 * </ol>
 *
 * <p>The steps share {@link RecordFields}, which reads and sets fields, and {@link ValueHeuristics}, which tells
 * identifying texts from flags and counters. {@link Sharing} holds what users have declared about other writers. {@link
 * RedoLostTransaction} uses the same conflicts for writes that a cluster lost, and {@link ShellWords} quotes the
 * commands that messages offer.
 */
@NullMarked
package dev.foldlog.internal.compactor.merge;

import org.jspecify.annotations.NullMarked;
