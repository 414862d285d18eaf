package dev.foldlog;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.writer.operation.Delete;
import dev.foldlog.internal.writer.operation.Increment;
import dev.foldlog.internal.writer.operation.Merge;
import dev.foldlog.internal.writer.operation.Patch;
import dev.foldlog.internal.writer.operation.Put;
import dev.foldlog.internal.writer.operation.Target;
import dev.foldlog.internal.writer.queue.Enqueue;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One collection inside a {@link Transaction}. The methods work like those of {@link Records}, but their writes commit
 * together with the transaction.
 */
public final class TransactionRecords<T> extends RecordView<T> {
    private final Transaction transaction;

    TransactionRecords(Transaction transaction, Pointer collection, RecordCodec<T> codec) {
        super(collection, codec);
        this.transaction = transaction;
    }

    /** Sets a record. */
    public void put(String key, T value) {
        transaction.replace(new Put(target(key), codec.encode(value)), collection, key);
    }

    /**
     * Changes a record, and keeps the fields that {@code T} does not know.
     *
     * @throws NotFoundException if there is no such record
     * @throws InvalidInputException if it is not certain where such a field belongs in the new value
     */
    public void update(String key, UnaryOperator<T> change) {
        update(new RecordUpdate<>(target(key), codec, null, change));
    }

    /** Like {@link #update(String, UnaryOperator)}, but a missing record starts as {@code initial}. */
    public void update(String key, T initial, UnaryOperator<T> change) {
        update(new RecordUpdate<>(target(key), codec, () -> initial, change));
    }

    private void update(RecordUpdate<T> update) {
        String key = update.target().key();
        transaction.amend(update.putAfter(reading(key).get(collection, key)));
    }

    /** Applies a JSON Merge Patch. */
    public void merge(String key, Object patch) {
        transaction.apply(new Merge(target(key), transaction.encodeAny(patch)), collection, key);
    }

    /** Applies a JSON Patch. */
    public void patch(String key, Object steps) {
        reading(key);
        transaction.apply(new Patch(target(key), transaction.encodeAny(steps)), collection, key);
    }

    /** Adds to a number, and returns the sum. */
    public BigDecimal increment(String key, String pointer, Number amount) {
        reading(key);
        return Increment.sum(transaction.apply(Increment.of(target(key), pointer, amount.toString()), collection, key));
    }

    /** Adds an item to this collection as a queue; see {@link WorkQueue#enqueue(Object)}. */
    public void enqueue(T value) {
        transaction.enqueue(new Enqueue(collection, null, codec.encode(value), Duration.ZERO));
    }

    /** Removes a record. It is no error if there is none. */
    public void delete(String key) {
        transaction.replace(new Delete(target(key), true), collection, key);
    }

    @Override
    Document reading(@Nullable String key) {
        return transaction.reading(collection, key);
    }

    private Target target(String key) {
        return new Target(collection, key, Target.ANY, transaction.forced());
    }
}
