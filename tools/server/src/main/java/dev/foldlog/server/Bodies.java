package dev.foldlog.server;

import dev.foldlog.error.InvalidInputException;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Reads request bodies in bounded memory: any number of small bodies at once, but only one large body at a time. */
final class Bodies {
    private static final int SMALL_BYTES = 128 << 10;
    private static final int MOST_BYTES =
            (int) Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 12);

    /** Handles a request whose body has arrived whole. */
    interface WithBody {
        void handle(Context request, byte[] body) throws IOException;
    }

    private final Semaphore large = new Semaphore(1, true);

    Handler reading(WithBody handler) {
        return request -> {
            if (request.header("Content-Range") != null) {
                throw new InvalidInputException("a body cannot come in parts; send all of it, without Content-Range");
            }
            long declared = request.req().getContentLengthLong();
            requireWithinLimit(declared);
            InputStream in = request.req().getInputStream();
            byte[] start = in.readNBytes(declared >= 0 && declared < SMALL_BYTES ? (int) declared : SMALL_BYTES);
            if (start.length < SMALL_BYTES) {
                handler.handle(request, start);
                return;
            }
            if (!large.tryAcquire(30, TimeUnit.SECONDS)) {
                throw new Refusal(503, "busy", "other large requests are being read; try again");
            }
            try {
                byte[] body = new SequenceInputStream(new ByteArrayInputStream(start), in).readNBytes(MOST_BYTES + 1);
                requireWithinLimit(body.length);
                handler.handle(request, body);
            } finally {
                large.release();
            }
        };
    }

    private static void requireWithinLimit(long bytes) {
        if (bytes > MOST_BYTES) {
            throw new Refusal(413, "invalid", "the body is larger than the limit of " + (MOST_BYTES >> 20) + " MiB");
        }
    }
}
