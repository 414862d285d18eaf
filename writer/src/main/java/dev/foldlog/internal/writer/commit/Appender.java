package dev.foldlog.internal.writer.commit;

import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Where a handle's requests go: to the local log, or through a cluster. Thread-safe. */
public interface Appender extends AutoCloseable {
    /** Returns once the request is acknowledged. An interrupt does not end the wait, and stays set. */
    Outcome write(Request request);

    /**
     * Queues the request, and returns a future of what {@code answer} makes of its outcome. Set {@code forUsers} if an
     * application gets the future: its callbacks may block, so they then run on a separate thread.
     */
    <R> CompletableFuture<R> submit(Request request, Function<Outcome, R> answer, boolean forUsers);

    /** Waits until every request submitted so far has its reply. */
    void drain();

    /**
     * Waits until everything that any process has appended to the local log is on disk, even in no-sync mode. Returns
     * the last seq of that log.
     */
    long sync();

    /** Waits until the local log has every write that was acknowledged anywhere. */
    default void catchUp() {}

    /** Returns the size limit that a cluster puts on one transaction. The log's own limit applies as well. */
    default long mostTransactionBytes() {
        return Long.MAX_VALUE;
    }

    /**
     * Lets this writer append {@code bytes} more at full speed. After those it slows down, so that compaction keeps up.
     */
    default void allow(long bytes) {}

    /** Returns the seq of this writer's last acknowledged transaction, or 0 if there is none. */
    long lastWrittenSeq();

    /** Returns about how many bytes this writer has appended. */
    long writtenBytes();

    @Override
    void close();
}
