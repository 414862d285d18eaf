package dev.foldlog.bench.engine;

import java.io.IOException;
import java.sql.SQLException;

/** One open store of some kind. */
public interface Engine extends AutoCloseable {
    /** What one thread uses. Each write is durable when it returns, unless the engine was opened otherwise. */
    interface Session {
        void put(String key, byte[] value) throws Exception;

        /** Starts a write that may share its sync with up to {@link #BATCH} others. */
        default void stream(String key, byte[] value) throws Exception {
            put(key, value);
        }

        /** Returns once all that was streamed is durable. */
        default void flush() throws Exception {}

        default byte[] get(String key) throws Exception {
            throw new UnsupportedOperationException();
        }

        /** Reads a number, and writes it back one higher, in one transaction. */
        default void bump(String key) throws Exception {
            throw new UnsupportedOperationException();
        }
    }

    int BATCH = 1000;

    Session session() throws Exception;

    /** Counts the records, for the check that ends each run. */
    long count() throws Exception;

    /** Does the work that the engine has put off, and that closing would leave to the next process. */
    default void finishUpkeep() {}

    /** Returns how old the readable file is, or 0 if the engine has none. */
    default long fileAgeMillis() {
        return 0;
    }

    @Override
    void close() throws IOException, SQLException;
}
