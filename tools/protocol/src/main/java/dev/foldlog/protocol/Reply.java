package dev.foldlog.protocol;

import dev.foldlog.error.FoldlogException;
import java.io.IOException;

/** The answer to one request, which may not be known yet. Replies are written in the order of their requests. */
public interface Reply {
    /**
     * Waits for the answer and writes it, without a line end.
     *
     * @throws FoldlogException if the request failed; nothing has been written then
     */
    void writeTo(ReplyWriter out) throws IOException;

    /** Returns whether {@link #writeTo} would not have to wait. */
    default boolean isReady() {
        return true;
    }

    /** Returns a reply that does its work, or its waiting, only when its turn comes. */
    static Reply slow(Reply reply) {
        return new Reply() {
            @Override
            public void writeTo(ReplyWriter out) throws IOException {
                reply.writeTo(out);
            }

            @Override
            public boolean isReady() {
                return false;
            }
        };
    }
}
