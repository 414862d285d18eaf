package dev.foldlog;

import dev.foldlog.error.InvalidInputException;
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
     * @throws InvalidInputException if the answer is of another kind, as when a get found nothing, or the request is a
     *     repeat whose first answers have been erased. The request has taken effect all the same, so do not send it
     *     again.
     */
    public <A extends Answer> A last(Class<A> kind) {
        Answer answer = answers.isEmpty() ? new Answer.Ok() : answers.get(answers.size() - 1);
        if (!kind.isInstance(answer)) {
            throw new InvalidInputException(
                    "the request took effect as of seq " + seq + ", but its answer is "
                            + answer.getClass().getSimpleName() + " and not " + kind.getSimpleName()
                            + "; if its request id was already used, the first reply has been erased, or was to another kind of request");
        }
        return kind.cast(answer);
    }
}
