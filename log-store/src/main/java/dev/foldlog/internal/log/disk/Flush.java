package dev.foldlog.internal.log.disk;

import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;

/** The system call that makes a file durable, or the part of it that it {@link #covers}. */
public interface Flush {
    void run() throws IOException;

    default boolean covers(long offset) {
        return true;
    }

    /** Flushes a whole file. The descriptor was open while the file was written, and so sees its write errors. */
    static Flush of(AsynchronousFileChannel descriptor) {
        return () -> descriptor.force(false);
    }
}
