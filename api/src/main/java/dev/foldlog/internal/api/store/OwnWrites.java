package dev.foldlog.internal.api.store;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.writer.commit.Appender;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets each thread's reads wait for the writes that it started without waiting. Thread-safe. */
final class OwnWrites {
    /** Writes are decided in order, so a thread's last stands for all of them. */
    @SuppressWarnings("ThreadLocalUsage") // Each handle has an order of its own.
    private final ThreadLocal<@Nullable Pending<?>> last = new ThreadLocal<>();

    /** Null until the first asynchronous write, which spares other handles' reads even the look at {@link #last}. */
    private volatile @Nullable Appender writer;

    /** Notes the answer itself, because a user can complete or cancel the future while the write is still on its way. */
    private static final class Pending<R> implements Function<Outcome, R> {
        final Function<Outcome, R> answer;
        volatile boolean answered;

        Pending(Function<Outcome, R> answer) {
            this.answer = answer;
        }

        @Override
        public R apply(Outcome outcome) {
            answered = true;
            return answer.apply(outcome);
        }
    }

    /** Notes a write that this thread is about to submit, and returns what to submit in place of {@code answer}. */
    <R> Function<Outcome, R> track(Appender through, Function<Outcome, R> answer) {
        Pending<R> pending = new Pending<>(answer);
        last.set(pending);
        if (writer == null) {
            writer = through;
        }
        return pending;
    }

    /** Returns once each write that this thread has submitted is acknowledged, or has failed. */
    void await() {
        Appender through = writer;
        Pending<?> pending = through == null ? null : last.get();
        if (through == null || pending == null) {
            return;
        }
        last.set(null);
        try {
            // An empty request follows them. Their futures are no use here: a callback that blocks can hold those up.
            if (!pending.answered) {
                through.write(new Request(List.of(), Origin.here(), null));
            }
        } catch (FoldlogException expected) {
            // The writes before it are settled all the same, and their futures say how.
        }
    }
}
