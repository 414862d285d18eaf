package dev.foldlog.internal.compactor.share;

import dev.foldlog.internal.writer.commit.Appender;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * A handle's writer. A thread that is running a job writes through {@link OwnWriter} instead of the gated writer,
 * because other writes may be waiting in the gate for that very job to end.
 */
public record JobAwareWriter(Appender gated, FileKeeper keeper, Jobs jobs) implements Appender {

    @Override
    public Outcome write(Request request) {
        return forWriting().write(request);
    }

    @Override
    public <R> CompletableFuture<R> submit(Request request, Function<Outcome, R> answer, boolean forUsers) {
        return forWriting().submit(request, answer, forUsers);
    }

    @Override
    public void drain() {
        gated.drain();
        keeper.ownWriter().ifOpened().ifPresent(Appender::drain);
    }

    @Override
    public long sync() {
        return (jobs.ofThisThread() == null ? gated : keeper.ownWriter().get()).sync();
    }

    @Override
    public void catchUp() {
        gated.catchUp();
    }

    @Override
    public void allow(long bytes) {
        gated.allow(bytes);
    }

    @Override
    public long lastWrittenSeq() {
        return Math.max(
                gated.lastWrittenSeq(),
                keeper.ownWriter().ifOpened().map(Appender::lastWrittenSeq).orElse(0L));
    }

    @Override
    public long writtenBytes() {
        return gated.writtenBytes()
                + keeper.ownWriter().ifOpened().map(Appender::writtenBytes).orElse(0L);
    }

    @Override
    public void close() {
        try (keeper) {
            gated.close();
        }
    }

    private Appender forWriting() {
        JobPass job = jobs.ofThisThread();
        if (job == null) {
            return gated;
        }
        keeper.takeInEdits(job);
        return keeper.ownWriter().get();
    }
}
