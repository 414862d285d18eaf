package dev.foldlog;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.writer.operation.Result;
import java.util.List;

/**
 * The reply to a request that took effect.
 *
 * @param seq of its transaction, or of the state that it saw if it changed nothing
 * @param answers one for each step
 */
public record Applied(long seq, List<Answer> answers) {
    /**
     * Returns the last step's answer, which is of the kind that the step's description names.
     *
     * @throws InvalidInputException if this is the repeat of a request whose first answer has been erased
     */
    public <A extends Answer> A last(Class<A> kind) {
        return Result.requireKind(answers.get(answers.size() - 1), kind);
    }
}
