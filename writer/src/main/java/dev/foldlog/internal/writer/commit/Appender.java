package dev.foldlog.internal.writer.commit;

import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Where a handle's requests go: to the local log, or through a cluster. Thread-safe. */
public interface Appender extends AutoCloseable {
    /** Returns once the request is acknowledged. An interrupt does not end the wait, and stays set. */
    Outcome write(Request request);

    /** Queues the request. If {@code forUsers}, callbacks on the future run on a thread of their own, so they may block. */
    <R> CompletableFuture<R> submit(Request request, Function<Outcome, R> answer, boolean forUsers);

    /** Waits until every request submitted so far has its reply. */
    void drain();

    /** Waits until all that any process has appended here is on disk, even in no-sync mode, and returns its last seq. */
    long sync();

    /** Waits until the local log has every write that was acknowledged anywhere. */
    default void catchUp() {}

    /** Returns the most that one transaction may take, where that is less than the log's own limit. */
    default long mostTransactionBytes() {
        return Long.MAX_VALUE;
    }

    /** Lets this writer append so many more bytes at full speed. Past that it slows down, so that compaction keeps up. */
    default void allow(long bytes) {}

    /** Returns the last transaction that this writer had acknowledged, or 0. */
    long lastWrittenSeq();

    /** Returns about how many bytes this writer has appended. */
    long writtenBytes();

    @Override
    void close();
}
