package dev.foldlog.protocol;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.JsonText;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits a stream into lines of bytes, in bounded memory. */
final class LineReader {
    /** The limit on a line's bytes. Handling a request takes several copies of it, so a small heap lowers the limit. */
    private static final int LONGEST_LINE =
            (int) Math.min(Limits.TRANSACTION_BYTES, Runtime.getRuntime().maxMemory() / 12);

    private final InputStream in;
    private final byte[] buffer = new byte[64 << 10];
    private int position;
    private int limit;
    private long number;
    private boolean skipping;

    LineReader(InputStream in) {
        this.in = in;
    }

    /** Returns the number of the last line read, from 1. */
    long number() {
        return number;
    }

    /**
     * Returns the next line without its end, or null at the end of the stream.
     *
     * @throws InvalidInputException as soon as a line passes the limit; the next call skips the rest of it
     */
    byte @Nullable [] next() throws IOException {
        ByteSink start = null;
        while (position < limit || fill()) {
            int from = position;
            int end = JsonText.endOfLine(buffer, from, limit);
            boolean ends = end < limit;
            position = ends ? end + 1 : end;
            if (skipping) {
                skipping = !ends;
            } else if (start != null && start.size() + (end - from) > LONGEST_LINE) {
                skipping = !ends;
                number++;
                throw new InvalidInputException("the request is longer than the limit of " + (LONGEST_LINE >> 20)
                        + " MiB" + (LONGEST_LINE < Limits.TRANSACTION_BYTES ? " that this JVM's heap allows" : ""));
            } else if (ends) {
                number++;
                return start == null
                        ? Arrays.copyOfRange(buffer, from, end)
                        : start.put(buffer, from, end).finish();
            } else {
                start = (start == null ? new ByteSink(2 * (end - from)) : start).put(buffer, from, end);
            }
        }
        if (start == null) {
            return null;
        }
        number++;
        return start.finish();
    }

    private boolean fill() throws IOException {
        position = 0;
        limit = Math.max(0, in.read(buffer));
        return limit > 0;
    }
}
