package dev.foldlog;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Check;
import dev.foldlog.internal.writer.operation.CheckCollection;
import dev.foldlog.internal.writer.operation.CheckPath;
import dev.foldlog.internal.writer.operation.Delete;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Put;
import dev.foldlog.internal.writer.operation.Receipt;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.Target;
import dev.foldlog.internal.writer.queue.Amendment;
import dev.foldlog.internal.writer.queue.Enqueue;
import dev.foldlog.internal.writer.queue.Lease;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;

/**
 * The reads and writes of one run of {@link Store#transact}. Reads see one snapshot, and the transaction's own writes.
 * It belongs to one thread, and ends when that run returns.
 */
public final class Transaction {
    private final View view;
    private final StoreOptions options;
    private final boolean forced;
    private final long nowMillis;
    private final DocumentEditor original;
    /**
     * The checks that guard the commit, keyed by what was read. The key is a list, because the first {@code hashCode}
     * of a record class is slow in a JVM that has just started.
     */
    private final Map<List<@Nullable Object>, Operation> checks = new LinkedHashMap<>();

    private final List<Operation> writes = new ArrayList<>();
    private final List<Target> written = new ArrayList<>();
    private final List<Target> replaced = new ArrayList<>();
    private final List<Operation> enqueued = new ArrayList<>();
    private DocumentEditor working;
    private boolean finished;

    Transaction(View view, StoreOptions options, boolean forced, long nowMillis) {
        this.view = view;
        this.options = options;
        this.forced = forced;
        this.nowMillis = nowMillis;
        this.original = new DocumentEditor(view);
        this.working = new DocumentEditor(view);
    }

    /** Returns a collection; see {@link Store#collection(String, Class)}. */
    public <T> TransactionRecords<T> collection(String name, Class<T> type) {
        return new TransactionRecords<>(this, Pointer.ofCollection(name), options.codec(type));
    }

    /** Returns a collection through a mapper of your own. */
    public <T> TransactionRecords<T> collection(String name, Codec<T> codec) {
        return new TransactionRecords<>(this, Pointer.ofCollection(name), options.codec(codec));
    }

    /** Returns a collection of a generic type. */
    public <T> TransactionRecords<T> collection(String name, TypeReference<T> type) {
        return new TransactionRecords<>(this, Pointer.ofCollection(name), options.codec(type));
    }

    /**
     * Removes a claimed item along with the transaction's writes, so that those writes happen exactly once for the
     * item. If someone has given the item a new value since the claim, the item stays in the queue with that value, and
     * the transaction's own writes to the item are dropped.
     *
     * @throws ConflictException if the lease has ended or passed to another worker
     */
    public void ack(String receipt) {
        ack(Receipt.parse(receipt), null);
    }

    /** Like {@link #ack(String)}, but keeps the item as finished, with a merge patch. */
    public void ackAndKeep(String receipt, Object patch) {
        ack(Receipt.parse(receipt), encodeAny(patch));
    }

    private void ack(Receipt receipt, byte @Nullable [] keep) {
        apply(Lease.ack(receipt, keep), receipt.collection(), receipt.key());
    }

    /**
     * Notes that the commit depends on one record, or on the whole collection if {@code key} is null. Returns the
     * document to read it from.
     */
    Document reading(Pointer collection, @Nullable String key) {
        requireRunning();
        checks.computeIfAbsent(
                Arrays.asList(collection.text(), collection.byKeys(), key),
                first -> key == null
                        ? new CheckCollection(collection, original.stamp(collection))
                        : unchanged(collection, key));
        return working;
    }

    /** Applies an operation to the private view now, and to the store again at the commit. */
    Result apply(Operation operation, Pointer collection, String key) {
        requireRunning();
        try {
            Result result = operation.apply(working, nowMillis);
            writes.add(operation);
            written.add(new Target(collection, key));
            return result;
        } catch (FoldlogException e) {
            // The caller may catch this and go on. So the private view is rebuilt without the half-done operation. The
            // failure also told the caller something about the record, so it counts as a read.
            working = new DocumentEditor(view);
            writes.forEach(earlier -> earlier.apply(working, nowMillis));
            reading(collection, key);
            throw e;
        }
    }

    /**
     * Applies a write that does not depend on the record's old value. If the record is a claimed queue item, such a
     * write makes it new work, which runs again.
     */
    void replace(Operation operation, Pointer collection, String key) {
        apply(operation, collection, key);
        replaced.add(new Target(collection, key));
    }

    /**
     * Applies a put that was computed from the record's value, or from its absence. If the record is a claimed queue
     * item, such a put does not make it run again.
     */
    void amend(Put put) {
        Target target = put.target();
        apply(put, target.collection(), target.key());
        apply(new Amendment(List.of(target), List.of()), target.collection(), target.key());
    }

    /** Adds a queue item. Its key is not returned, because the item may get another key at the commit. */
    void enqueue(Enqueue operation) {
        requireRunning();
        operation.apply(working, nowMillis);
        writes.add(operation);
        enqueued.add(operation);
    }

    boolean forced() {
        return forced;
    }

    byte[] encodeAny(Object value) {
        return options.encodeAny(value);
    }

    /**
     * Returns the operations that flush a {@link Job}: they store each written record as it is in the private view,
     * whatever other records have changed. Unless {@code overwrite} is set, they first check that nobody else has
     * changed the written records.
     */
    List<Operation> ownRecords(boolean overwrite) {
        requireRunning();
        List<Operation> operations = new ArrayList<>();
        Set<Target> records = new LinkedHashSet<>(written);
        for (Pointer collection :
                records.stream().map(Target::collection).distinct().toList()) {
            String pointer = original.findByIndex(collection);
            if (pointer != null) {
                operations.add(new CheckPath(collection, pointer));
            }
        }
        for (Target record : overwrite ? Set.<Target>of() : records) {
            operations.add(unchanged(record.collection(), record.key()));
        }
        for (Target record : records) {
            Entry entry = working.get(record.collection(), record.key());
            Target forced = new Target(record.collection(), record.key(), Target.ANY, true);
            operations.add(entry == null ? new Delete(forced, true) : new Put(forced, entry.value()));
        }
        records.removeAll(new HashSet<>(replaced));
        if (!records.isEmpty()) {
            operations.add(new Amendment(List.copyOf(records), List.copyOf(replaced)));
        }
        operations.addAll(enqueued);
        return operations;
    }

    /** Ends the transaction, and returns the checks and writes to commit. The list is empty if nothing was written. */
    List<Operation> finish() {
        finished = true;
        List<Operation> operations = new ArrayList<>(writes.isEmpty() ? List.of() : checks.values());
        operations.addAll(writes);
        return operations;
    }

    private Check unchanged(Pointer collection, String key) {
        return new Check(new Target(collection, key, original.version(collection, key), false));
    }

    private void requireRunning() {
        if (finished) {
            throw new IllegalStateException("the transaction has ended");
        }
    }
}
