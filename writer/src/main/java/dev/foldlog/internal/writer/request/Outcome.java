package dev.foldlog.internal.writer.request;

import dev.foldlog.internal.writer.operation.Result;
import java.util.List;

/**
 * The reply to a request.
 *
 * @param seq of its transaction, or of the state that it saw if it wrote nothing
 * @param results one for each operation
 */
public record Outcome(long seq, List<Result> results) {
    public Result last() {
        return results.isEmpty() ? Result.DONE : results.get(results.size() - 1);
    }

    /** Returns the value that the last operation must have given. */
    public byte[] lastValue() {
        return last().requireValue();
    }
}
