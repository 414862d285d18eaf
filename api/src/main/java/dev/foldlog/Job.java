package dev.foldlog;

import dev.foldlog.error.ConflictException;
import tools.jackson.core.type.TypeReference;

/**
 * Long work on a private view of the store. A job holds no lock. Flushing writes only the records that the job changed,
 * into the store as it is by then, in one transaction. A job is not thread-safe. If it is never flushed, it leaves no
 * trace.
 */
public final class Job {
    private final Store store;
    private final Transaction view;

    Job(Store store, Transaction view) {
        this.store = store;
        this.view = view;
    }

    /** Returns a collection as it was when the job began, with the job's own writes. */
    public <T> TransactionRecords<T> collection(String name, Class<T> type) {
        return view.collection(name, type);
    }

    /** Returns a collection through a mapper of your own. */
    public <T> TransactionRecords<T> collection(String name, Codec<T> codec) {
        return view.collection(name, codec);
    }

    /** Returns a collection of a generic type. */
    public <T> TransactionRecords<T> collection(String name, TypeReference<T> type) {
        return view.collection(name, type);
    }

    /**
     * Writes the job's records, ends the job, and returns the transaction's seq.
     *
     * @throws ConflictException if someone else has changed one of those records meanwhile; nothing is written, and the
     *     job stays open
     */
    public long flush() {
        return flush(false);
    }

    /** Like {@link #flush()}, but the job's records replace what others wrote meanwhile. */
    public long flushOverwriting() {
        return flush(true);
    }

    private long flush(boolean overwrite) {
        long seq = store.write(view.ownRecords(overwrite), WriteOptions.none()).seq();
        view.finish();
        return seq;
    }
}
