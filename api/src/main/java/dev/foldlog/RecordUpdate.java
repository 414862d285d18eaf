package dev.foldlog;

import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.operation.Check;
import dev.foldlog.internal.writer.operation.Get;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Put;
import dev.foldlog.internal.writer.operation.Target;
import dev.foldlog.internal.writer.queue.Amendment;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code update}, in a transaction or on its own.
 *
 * @param initial gives the value that a missing record starts as; null if the record must exist
 */
record RecordUpdate<T>(
        Target target, RecordCodec<T> codec, @Nullable Supplier<T> initial, UnaryOperator<T> change) {
    /** Runs the function on the record as it was read, and returns the put of its result. */
    Put putAfter(@Nullable Entry entry) {
        String key = target.key();
        if (entry != null) {
            // The put is forced, even if the record is a collection with records in it, because the function has seen
            // the whole value that it replaces.
            return new Put(
                    new Target(target.collection(), key, Target.ANY, true), codec.update(key, entry.value(), change));
        }
        if (initial == null) {
            throw target.notFound();
        }
        // The function gets a copy of the initial value, because it may change its argument and then be run again.
        return new Put(target, codec.encode(change.apply(codec.decode(key, codec.encode(initial.get())))));
    }

    /**
     * Returns the whole request for an update on its own. It ends by reading the value back, so that the value is part
     * of the stored reply, and a repeat with the same request id returns the same.
     */
    List<Operation> operationsOn(View view) {
        Entry entry = new Document(view).get(target.collection(), target.key());
        Put put = putAfter(entry);
        Check unchanged =
                new Check(new Target(target.collection(), target.key(), entry == null ? 0 : entry.version(), false));
        return List.of(unchanged, put, new Amendment(List.of(target), List.of()), new Get(target));
    }
}
