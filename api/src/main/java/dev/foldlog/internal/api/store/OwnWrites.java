package dev.foldlog.internal.api.store;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.writer.commit.Appender;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a thread's reads wait for the asynchronous writes that the same thread has started. Thread-safe. */
final class OwnWrites {
    /** Each thread's last write. Writes are decided in order, so once the last is done, all of them are. */
    @SuppressWarnings("ThreadLocalUsage") // Each handle has an order of its own.
    private final ThreadLocal<@Nullable Pending<?>> last = new ThreadLocal<>();

    /**
     * Null until the first asynchronous write, so that reads on a handle that makes none skip the lookup in
     * {@link #last}.
     */
    private volatile @Nullable Appender writer;

    /**
     * Records that a write has been answered. The write's future cannot tell that, because a user can complete or
     * cancel it while the write is still on its way.
     */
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
            // An empty request is answered only after the earlier writes, so wait for one. Waiting for their futures
            // could hang, because a user's callback that blocks can keep those from completing.
            if (!pending.answered) {
                through.write(new Request(List.of(), Origin.here(), null));
            }
        } catch (FoldlogException expected) {
            // Even if the empty request fails, the earlier writes have ended, and their futures report how.
        }
    }
}
