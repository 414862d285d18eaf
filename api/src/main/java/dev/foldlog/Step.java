package dev.foldlog;

import dev.foldlog.internal.api.store.Cursors;
import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.writer.operation.LambdaOperation;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Receipt;
import dev.foldlog.internal.writer.operation.Revert;
import dev.foldlog.internal.writer.queue.Lease;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One part of a request for {@link Store#apply}. {@link Steps} makes the steps that act on a collection, and this class
 * makes the others. Use each step in one request only.
 */
public final class Step {
    final Operation operation;

    Step(Operation operation) {
        this.operation = operation;
    }

    /**
     * See {@link WorkQueue#ack}. If {@code keep} is not null, it is a merge patch as JSON; see
     * {@link WorkQueue#ackAndKeep}.
     */
    public static Step ack(String receipt, byte @Nullable [] keep) {
        return new Step(Lease.ack(Receipt.parse(receipt), keep == null ? null : RecordCodec.RAW.encode(keep)));
    }

    /** See {@link WorkQueue#nack}. */
    public static Step nack(String receipt, Duration delay, String reason) {
        return new Step(Lease.nack(Receipt.parse(receipt), delay, reason));
    }

    /** Gives a claimed item back untried, so that the attempt does not count. */
    public static Step release(String receipt) {
        return new Step(Lease.release(Receipt.parse(receipt)));
    }

    /** See {@link WorkQueue#extend}. */
    public static Step extend(String receipt, Duration lease) {
        return new Step(Lease.extend(Receipt.parse(receipt), lease));
    }

    /** Sets a named cursor, so that its next follower starts after this seq. */
    public static Step moveCursor(String name, long seq) {
        return new Step(new Cursors.MoveCursor(name, seq));
    }

    /**
     * Makes records what they were in a snapshot of the same store: the whole document if {@code collection} is null,
     * and otherwise the given keys of that collection, or all of it if there are no keys. The answer is
     * {@link Answer.Missing} if nothing has changed since the snapshot.
     *
     * @param label how the user named the snapshot's point in history, such as {@code 1h}. When a request id is
     *     repeated, the two requests are compared by this label rather than by the seq, since "an hour ago" is another
     *     seq by the time of a retry.
     */
    public static Step revert(Snapshot past, String label, @Nullable String collection, List<String> keys) {
        Pointer within = collection == null ? null : Pointer.ofCollection(collection);
        return new Step(new LambdaOperation(
                Arrays.asList(Cause.REVERT.word(), label, within, keys),
                new Revert(past.reader.at(past.seq()), within, keys)));
    }
}
