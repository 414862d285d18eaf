package dev.foldlog;

import dev.foldlog.internal.base.threads.Threads;
import java.util.concurrent.CompletableFuture;

/** A request on its way to the log, from {@link Store#submit}. */
public final class Submitted {
    private final CompletableFuture<Applied> reply;

    Submitted(CompletableFuture<Applied> reply) {
        this.reply = reply;
    }

    /** Returns whether {@link #await} would return at once. */
    public boolean isDone() {
        return reply.isDone();
    }

    /** Returns the reply once the request is acknowledged, or throws the exception with which it failed. */
    public Applied await() {
        return Threads.await(reply);
    }
}
