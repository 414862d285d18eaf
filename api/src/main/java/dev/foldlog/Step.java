package dev.foldlog;

import dev.foldlog.internal.api.store.Cursors;
import dev.foldlog.internal.api.store.StoreReader;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One part of a request for {@link Store#apply}. {@link Steps} makes the steps that act on a collection, and this class
 * makes the others. A step may be used again.
 */
public final class Step {
    /** Gives the operation for one request to a store. */
    final Function<StoreReader, Operation> operation;

    Step(Function<StoreReader, Operation> operation) {
        this.operation = operation;
    }

    static Step of(Operation operation) {
        return new Step(store -> operation);
    }

    /**
     * See {@link WorkQueue#ack}. If {@code keep} is not null, it is a merge patch as JSON; see
     * {@link WorkQueue#ackAndKeep}.
     */
    public static Step ack(String receipt, byte @Nullable [] keep) {
        return Step.of(Lease.ack(Receipt.parse(receipt), keep == null ? null : RecordCodec.RAW.encode(keep)));
    }

    /** See {@link WorkQueue#nack}. */
    public static Step nack(String receipt, Duration delay, String reason) {
        return Step.of(Lease.nack(Receipt.parse(receipt), delay, reason));
    }

    /** Gives a claimed item back untried, so that the attempt does not count. */
    public static Step release(String receipt) {
        return Step.of(Lease.release(Receipt.parse(receipt)));
    }

    /** See {@link WorkQueue#extend}. */
    public static Step extend(String receipt, Duration lease) {
        return Step.of(Lease.extend(Receipt.parse(receipt), lease));
    }

    /** Sets a named cursor, so that its next follower starts after this seq. */
    public static Step moveCursor(String name, long seq) {
        return Step.of(new Cursors.MoveCursor(name, seq));
    }

    /**
     * Makes records what they were at a seq: those of the given keys, or if there are none, the whole collection. A
     * null {@code collection} stands for the whole document. The answer is {@link Answer.NotThere} if nothing has
     * changed since then.
     *
     * @param label how the user named that point in the history, such as {@code 1h}. When a request id is
     *     repeated, the two requests are compared by this label rather than by the seq, since "an hour ago" is another
     *     seq by the time of a retry. With an empty label, they are compared by the seq.
     */
    public static Step revert(long seq, String label, @Nullable String collection, List<String> keys) {
        Pointer within = collection == null ? null : Pointer.ofCollection(collection);
        List<String> named = List.copyOf(keys);
        List<?> asked = Arrays.asList(Cause.REVERT.word(), label.isEmpty() ? Long.toString(seq) : label, within, named);
        return new Step(store -> new LambdaOperation(asked, new Revert(store.at(seq), within, named)));
    }
}
