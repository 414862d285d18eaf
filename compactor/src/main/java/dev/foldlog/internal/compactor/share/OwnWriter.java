package dev.foldlog.internal.compactor.share;

import dev.foldlog.internal.writer.commit.Appender;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A handle's second writer, which bypasses {@link SharingGate}. A commit waits in the gate while edits are taken in and
 * jobs run, so those would wait for that commit in turn if they used the handle's main writer. It is opened on first
 * use. Thread-safe.
 */
final class OwnWriter implements AutoCloseable {
    private final Supplier<Appender> opener;
    private volatile @Nullable Appender writer;
    private boolean closed;

    OwnWriter(Supplier<Appender> opener) {
        this.opener = opener;
    }

    synchronized Appender get() {
        if (closed) {
            throw new IllegalStateException("the store is closed");
        }
        Appender open = writer != null ? writer : opener.get();
        writer = open;
        return open;
    }

    Optional<Appender> ifOpened() {
        return Optional.ofNullable(writer);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        ifOpened().ifPresent(Appender::close);
    }
}
