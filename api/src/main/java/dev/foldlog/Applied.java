package dev.foldlog;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.writer.operation.Result;
import java.util.List;

/**
 * The reply to a request that took effect.
 *
 * @param seq the seq of the request's transaction. If the request changed nothing, the seq of the state that it saw.
 * @param answers one answer for each step, in the order of the steps
 */
public record Applied(long seq, List<Answer> answers) {
    /**
     * Returns the last step's answer as the given kind. The method that made the step says which kind to expect.
     *
     * @throws InvalidInputException if the request was a repeat, and an erasure has removed the answer that was stored
     *     the first time
     */
    public <A extends Answer> A last(Class<A> kind) {
        return Result.requireKind(answers.get(answers.size() - 1), kind);
    }
}
