package dev.foldlog;

import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.writer.operation.LeasedItem;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.request.Outcome;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns the writer's results into the public API's answers. Values are copied, since the arrays may be the store's own.
 */
final class Answers {
    private static final Answer DONE = new Answer.Ok();
    private static final List<Answer> ONE_DONE = List.of(DONE);

    private Answers() {}

    static Applied of(Outcome outcome) {
        List<Result> results = outcome.results();
        if (results.size() == 1 && results.get(0) instanceof Result.Done) {
            return new Applied(outcome.seq(), ONE_DONE);
        }
        List<Answer> answers = new ArrayList<>(results.size());
        for (Result result : results) {
            answers.add(of(result));
        }
        return new Applied(outcome.seq(), List.copyOf(answers));
    }

    static Answer.Claims of(Result.Leased leased) {
        List<Claimed<byte[]>> items = new ArrayList<>();
        for (LeasedItem item : leased.items()) {
            items.add(Queues.decoded(item, RecordCodec.RAW));
        }
        return new Answer.Claims(List.copyOf(items), leased.nextWakeMillis() != 0);
    }

    private static Answer of(Result result) {
        if (result instanceof Result.Absent) {
            return new Answer.NotThere();
        } else if (result instanceof Result.Read read) {
            return new Answer.Found(read.value().clone(), read.version());
        } else if (result instanceof Result.Written written) {
            return new Answer.Changed(written.existed(), written.version());
        } else if (result instanceof Result.Sum sum) {
            return new Answer.Total(sum.number());
        } else if (result instanceof Result.Enqueued item) {
            return new Answer.Queued(item.key(), item.added());
        } else if (result instanceof Result.Leased leased) {
            return of(leased);
        } else if (result instanceof Result.Redriven redriven) {
            return new Answer.Redrove(redriven.count());
        }
        if (result.json() != null) {
            throw new AssertionError("no answer is mapped to " + result.getClass());
        }
        return DONE;
    }
}
