package dev.foldlog;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Receipt;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.queue.Claim;
import dev.foldlog.internal.writer.queue.Enqueue;
import dev.foldlog.internal.writer.queue.Lease;
import dev.foldlog.internal.writer.queue.QueueAdmin;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A collection as a durable work queue. Each record is an item, however it got there. An item is claimed under a lease,
 * and becomes ready again if the lease runs out, so it is worked on at least once. To record a result exactly once,
 * write it in the transaction that acks: see {@link Transaction#ack}.
 * <p>A put or a hand edit that gives a claimed item another value makes it new work: however the lease ends, even by an
 * ack, the item stays in the queue and gets all its attempts again. A worker makes notes on its item with
 * {@code merge}, {@code patch}, {@code increment} or {@code update}, or in the transaction that acks. Such notes never
 * make the item run again.
 *
 * <p>A method that takes a receipt throws {@link ConflictException} if its lease has ended or passed to another worker.
 */
public final class WorkQueue<T> {
    private final Store store;
    private final Pointer collection;
    private final RecordCodec<T> codec;
    private final WriteOptions options;

    WorkQueue(Store store, Pointer collection, RecordCodec<T> codec, WriteOptions options) {
        this.store = store;
        this.collection = collection;
        this.codec = codec;
        this.options = options;
    }

    /**
     * Returns this queue with an actor, a note or a request id on its writes. The options that {@code writeOptions}
     * does not set stay as they are.
     */
    public WorkQueue<T> with(WriteOptions writeOptions) {
        return new WorkQueue<>(store, collection, codec, options.and(writeOptions));
    }

    /** Adds an item, and returns its key: the value of its key field, or else a generated key. */
    public String enqueue(T value) {
        return enqueue(null, value, Duration.ZERO);
    }

    /**
     * Adds an item unless the collection already has its key, and returns that key. No claim gets the item before the
     * delay is over.
     */
    public String enqueue(@Nullable String key, T value, Duration delay) {
        return Enqueue.key(
                write(new Enqueue(collection, key, codec.encode(value), delay)).last());
    }

    /** Like {@link #enqueue(Object)}, without waiting. */
    public CompletableFuture<String> enqueueAsync(T value) {
        return store.writeAsync(List.of(adding(value)), options, outcome -> Enqueue.key(outcome.last()));
    }

    /** Adds items in one transaction, and returns their keys. */
    public List<String> enqueueAll(Collection<T> values) {
        Outcome outcome = store.write(values.stream().map(this::adding).toList(), options);
        return outcome.results().stream().map(Enqueue::key).toList();
    }

    /** Leases the oldest ready item for 30 seconds, if there is one. */
    public Optional<Claimed<T>> claim() {
        return claim(1, Claim.LEASE, Duration.ZERO).stream().findFirst();
    }

    /**
     * Leases up to {@code most} of the oldest ready items, waiting at most {@code wait} for there to be one. An
     * interrupt, or closing the store, ends the wait with no items. An item that does not decode is parked as
     * {@linkplain #dead dead}, with a warning.
     *
     * @throws dev.foldlog.error.InvalidInputException if 5 or more items are pending and none of them decodes, which
     *     suggests the wrong type; no item is then parked, and none loses an attempt
     */
    public List<Claimed<T>> claim(int most, Duration lease, Duration wait) {
        Request request = store.request(List.of(new Claim(collection, Lease.millis(lease), most)), options);
        return Queues.claimDecoded(store.writer(), collection, request, wait, codec);
    }

    /** Removes an item that is done. */
    public void ack(String receipt) {
        ackAll(List.of(receipt));
    }

    /** Removes items that are done, all or none. */
    public void ackAll(Collection<String> receipts) {
        write(Lease.ackAll(receipts.stream().map(Receipt::parse).toList()));
    }

    /**
     * Acks an item, but keeps it in the collection as finished, and applies a patch to it as for {@link Records#merge}.
     */
    public void ackAndKeep(String receipt, Object patch) {
        write(Lease.ack(Receipt.parse(receipt), store.encodeAny(patch)));
    }

    /** Puts an item back for another attempt after a delay, or parks it as dead if this was its last attempt. */
    public void nack(String receipt, Duration delay, String reason) {
        write(Lease.nack(Receipt.parse(receipt), delay, reason));
    }

    /** Makes a lease last at least this long from now. The receipt stays the same. */
    public void extend(String receipt, Duration lease) {
        write(Lease.extend(Receipt.parse(receipt), lease));
    }

    /** Sets how many attempts an item gets. The default is 5. */
    public void setAttempts(int attempts) {
        write(QueueAdmin.configure(collection, QueueAdmin.attempts(attempts), null));
    }

    /** Makes only those items claimable that match a rule such as {@code status=pending}. An empty rule matches all. */
    public void setReadyWhen(String rule) {
        write(QueueAdmin.configure(collection, 0, rule));
    }

    /** Counts the items in each state. It reads the items that are not simply waiting, or with {@link #setReadyWhen}
     * every item. */
    public QueueStatus status() {
        return Queues.status(store.reader(), store.current(), collection);
    }

    /** Returns the items that have used up their attempts, or that a claim could not decode. */
    public List<DeadItem<T>> dead() {
        return Queues.dead(store.reader(), store.current(), collection, codec);
    }

    /**
     * Puts dead items back in the queue with all their attempts, and returns how many. With no keys, it takes all dead
     * items.
     */
    public long redrive(String... keys) {
        return write(QueueAdmin.redrive(collection, Set.copyOf(List.of(keys))))
                .last(Result.Redriven.class)
                .count();
    }

    private Operation adding(T value) {
        return new Enqueue(collection, null, codec.encode(value), Duration.ZERO);
    }

    private Outcome write(Operation operation) {
        return store.write(List.of(operation), options);
    }
}
