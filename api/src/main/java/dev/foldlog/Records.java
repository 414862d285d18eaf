package dev.foldlog;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.store.Update;
import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.writer.operation.Delete;
import dev.foldlog.internal.writer.operation.Increment;
import dev.foldlog.internal.writer.operation.Merge;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Patch;
import dev.foldlog.internal.writer.operation.Put;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.Target;
import dev.foldlog.internal.writer.request.Outcome;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One collection of a {@link Store}. Each write is a transaction of its own, is on disk when it returns, and returns
 * its seq, which is the record's new version.
 *
 * <p>An {@code Async} method returns a future that completes once the write is on disk. One thread's writes take effect
 * in the order of its calls, and many share one fsync. The call itself blocks while too many writes are waiting to be
 * committed. A thread also reads its own writes: a read, an update or a transaction first waits for those that the
 * thread still has in flight.
 */
public final class Records<T> extends RecordView<T> {
    private final Store store;
    private final WriteOptions options;

    Records(Store store, Pointer collection, RecordCodec<T> codec, WriteOptions options) {
        super(collection, codec);
        this.store = store;
        this.options = options;
    }

    /**
     * Returns this collection with an actor, a note or a request id on its writes. The options that
     * {@code writeOptions} does not set stay as they are.
     */
    public Records<T> with(WriteOptions writeOptions) {
        return new Records<>(store, collection, codec, options.and(writeOptions));
    }

    /**
     * Sets a record. If the collection is an array whose items have a key field, a value without that field gets it
     * filled in, and a value whose field contradicts the key is refused.
     *
     * <p>The whole record is replaced, so stored fields that {@code T} does not know are dropped, even if the value
     * came from {@link #get}. {@link #update(String, UnaryOperator)} and {@link #merge} keep them.
     */
    public long put(String key, T value) {
        return write(new Put(target(key), codec.encode(value))).seq();
    }

    /** Like {@link #put}, without waiting. */
    public CompletableFuture<Long> putAsync(String key, T value) {
        return submit(new Put(target(key), codec.encode(value)));
    }

    /**
     * Sets several records as {@link #put} does, in the map's order and in one transaction, and returns its seq. This is
     * the quickest way to write many records. An empty map writes nothing.
     */
    public long putAll(Map<String, ? extends T> values) {
        return store.write(puts(values), options).seq();
    }

    /** Like {@link #putAll}, without waiting. The map may be changed again as soon as this returns. */
    public CompletableFuture<Long> putAllAsync(Map<String, ? extends T> values) {
        return store.writeAsync(puts(values), options, Outcome::seq);
    }

    /**
     * Sets a record that must not exist yet.
     *
     * @throws ConflictException if it does
     */
    public long putIfAbsent(String key, T value) {
        return putIfVersion(key, value, 0);
    }

    /**
     * Sets a record that must still be at a version. Like {@link #put} it replaces the whole record, so after
     * {@link #getVersioned} it drops the fields that {@code T} does not know. {@link #update(String, UnaryOperator)}
     * keeps them.
     *
     * @throws ConflictException if it is not
     */
    public long putIfVersion(String key, T value, long version) {
        return write(new Put(target(key, Target.version(version)), codec.encode(value)))
                .seq();
    }

    /**
     * Changes a record, and returns its new value. If another writer gets in between, {@code change} runs again, so it
     * should have no other effects. It may also be shown a write that is not yet on disk, but this call ends only after
     * that write is on disk. Fields that {@code T} does not know are kept. Updates of one record through the same
     * {@link Store} take turns, and so do not make each other run again.
     *
     * @throws NotFoundException if there is no such record
     * @throws dev.foldlog.error.InvalidInputException if the record has a field that {@code T} does not know, and it is
     *     not certain where that field belongs in the new value
     */
    public T update(String key, UnaryOperator<T> change) {
        return updated(new RecordUpdate<>(target(key), codec, null, change));
    }

    /** Like {@link #update(String, UnaryOperator)}, but a missing record starts as {@code initial}. */
    public T update(String key, T initial, UnaryOperator<T> change) {
        return updated(new RecordUpdate<>(target(key), codec, () -> initial, change));
    }

    /**
     * Applies a JSON Merge Patch (RFC 7396), and creates the record if it is missing.
     *
     * @param patch a {@code Map}, a {@code JsonNode}, raw JSON as {@code byte[]}, or anything else that Jackson maps.
     *     A {@code String} is not JSON text but a JSON string, which like any patch that is no object replaces the
     *     record.
     */
    public long merge(String key, Object patch) {
        return write(new Merge(target(key), store.encodeAny(patch))).seq();
    }

    /** Like {@link #merge}, without waiting. */
    public CompletableFuture<Long> mergeAsync(String key, Object patch) {
        return submit(new Merge(target(key), store.encodeAny(patch)));
    }

    /**
     * Applies a JSON Patch (RFC 6902), given as for {@link #merge}.
     *
     * @throws ConflictException if one of its tests fails
     */
    public long patch(String key, Object steps) {
        return write(new Patch(target(key), store.encodeAny(steps))).seq();
    }

    /** Like {@link #patch}, without waiting. */
    public CompletableFuture<Long> patchAsync(String key, Object steps) {
        return submit(new Patch(target(key), store.encodeAny(steps)));
    }

    /**
     * Adds to a number, exactly, and returns the sum. A missing counter starts at 0.
     *
     * @param pointer where the number is in the record, such as {@code /sent}; {@code ""} if it is the record
     */
    public BigDecimal increment(String key, String pointer, Number amount) {
        return Increment.sum(
                write(Increment.of(target(key), pointer, amount.toString())).last());
    }

    /** Like {@link #increment}, without waiting. */
    public CompletableFuture<BigDecimal> incrementAsync(String key, String pointer, Number amount) {
        Operation increment = Increment.of(target(key), pointer, amount.toString());
        return store.writeAsync(List.of(increment), options, outcome -> Increment.sum(outcome.last()));
    }

    /** Removes a record. It is no error if there is none. */
    public long delete(String key) {
        return write(new Delete(target(key), false)).seq();
    }

    /** Like {@link #delete}, without waiting. */
    public CompletableFuture<Long> deleteAsync(String key) {
        return submit(new Delete(target(key), false));
    }

    /**
     * Removes a record that must still be at a version.
     *
     * @throws ConflictException if it is not
     */
    public long deleteIfVersion(String key, long version) {
        return write(new Delete(target(key, Target.version(version)), false)).seq();
    }

    @Override
    Document reading(@Nullable String key) {
        return new Document(store.reading(key != null));
    }

    private T updated(RecordUpdate<T> update) {
        Target target = update.target();
        Outcome outcome = Update.run(store.writer(), store.request(List.of(), options), target, update::operationsOn);
        return codec.decode(target.key(), outcome.last(Result.Read.class).value());
    }

    private List<Operation> puts(Map<String, ? extends T> values) {
        List<Operation> puts = new ArrayList<>(values.size());
        values.forEach((key, value) -> puts.add(new Put(target(key), codec.encode(value))));
        return puts;
    }

    private Target target(String key) {
        return target(key, Target.ANY);
    }

    private Target target(String key, long ifVersion) {
        return new Target(collection, key, ifVersion, options.forced());
    }

    private Outcome write(Operation operation) {
        return store.write(List.of(operation), options);
    }

    private CompletableFuture<Long> submit(Operation operation) {
        return store.writeAsync(List.of(operation), options, Outcome::seq);
    }
}
