package dev.foldlog.internal.log.disk;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.threads.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;

/**
 * Writes a long output on a second thread, so that producing it and writing it overlap. An output that fits in one
 * buffer is written on the caller's thread.
 */
public final class WriteBehind extends OutputStream {
    private static final int BUFFER_BYTES = 1 << 20;

    private final OutputStream out;
    private final ExecutorService thread = Threads.pool("foldlog-writer");
    private ByteSink filling = new ByteSink(0);
    private CompletableFuture<ByteSink> written = CompletableFuture.completedFuture(new ByteSink(0));

    public WriteBehind(OutputStream out) {
        this.out = out;
    }

    @Override
    public void write(int oneByte) {
        filling.put(oneByte);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        if (filling.put(bytes, from, from + length).size() >= BUFFER_BYTES) {
            ByteSink full = filling;
            filling = awaitWritten();
            written = CompletableFuture.supplyAsync(() -> drained(full), thread);
        }
    }

    /** Writes the rest, and leaves the stream below open. */
    @Override
    public void close() throws IOException {
        thread.shutdown();
        awaitWritten();
        filling.drain(out);
    }

    private ByteSink drained(ByteSink full) {
        try {
            full.drain(out);
            return full;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ByteSink awaitWritten() throws IOException {
        // The future is replaced so that a failure is thrown only once. If close threw the same exception again,
        // try-with-resources would fail to add it to itself as suppressed.
        CompletableFuture<ByteSink> last = written;
        written = CompletableFuture.completedFuture(new ByteSink(0));
        try {
            return Threads.await(last);
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
