package dev.foldlog.internal.writer.request;

import dev.foldlog.internal.writer.operation.Result;
import java.util.List;

/**
 * The reply to a request.
 *
 * @param seq of the request's transaction; if the request wrote nothing, of the state that it saw
 * @param results one for each operation
 */
public record Outcome(long seq, List<Result> results) {
    public Result last() {
        return results.isEmpty() ? new Result.Done() : results.get(results.size() - 1);
    }

    /** Returns the last result as the type that its operation gives. See {@link Result#as}. */
    public <R extends Result> R last(Class<R> type) {
        return last().as(type);
    }
}
