package dev.foldlog.protocol;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.SourceText;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Serves a stream of requests. A client may wait for each reply, or keep sending, so that many requests share an fsync.
 */
public final class Pipe {
    private static final int MOST_WAITING_REPLIES = 64 << 10;

    private final Conversation conversation;
    private final boolean strict;
    /** The replies in the order of their requests. An empty item marks the end of the input. */
    private final BlockingQueue<Optional<Reply>> replies = new ArrayBlockingQueue<>(MOST_WAITING_REPLIES);

    /** What the replying thread has taken from {@code replies}. It takes many at once, to contend less for the lock. */
    private final Deque<Optional<Reply>> taken = new ArrayDeque<>();

    private volatile @Nullable Throwable readFailure;

    private Pipe(Conversation conversation, boolean strict) {
        this.conversation = conversation;
        this.strict = strict;
    }

    /**
     * Serves until the input ends, and returns the first failure.
     *
     * @param strict whether {@code not_found} and {@code conflict} count as failures, rather than as answers
     */
    public static Optional<FoldlogException> serve(
            Conversation conversation, InputStream in, OutputStream out, boolean strict)
            throws IOException, InterruptedException {
        Pipe pipe = new Pipe(conversation, strict);
        // The requests are read on a daemon thread, because a read may block for ever, and must not keep this method
        // from returning if writing the replies fails.
        Thread reading = Threads.daemon("foldlog-requests", () -> pipe.read(new LineReader(in)));
        reading.start();
        try {
            return pipe.reply(new ReplyWriter(out));
        } finally {
            reading.interrupt();
        }
    }

    /**
     * Serves requests that have all arrived, on this thread. There is one request on each line, except that a single
     * request may be spread over several lines, as indented JSON.
     */
    public static void serveAll(Conversation conversation, byte[] requests, OutputStream out) throws IOException {
        ReplyWriter replies = new ReplyWriter(out);
        Deque<Reply> waiting = new ArrayDeque<>();
        boolean indented = requests.length > 1 && requests[0] == '{' && (requests[1] == '\n' || requests[1] == '\r');
        for (int start = 0, end = 0, number = 1; start < requests.length; start = ++end, number++) {
            end = indented ? requests.length : JsonText.endOfLine(requests, start, requests.length);
            byte[] line = Arrays.copyOfRange(requests, start, end);
            if (!SourceText.isBlank(line)) {
                waiting.add(conversation.accept(number, line));
            }
            if (waiting.size() > MOST_WAITING_REPLIES) {
                replies.line(waiting.remove());
            }
        }
        for (Reply reply : waiting) {
            replies.line(reply);
        }
        replies.drain();
    }

    private void read(LineReader lines) {
        try {
            try {
                for (Reply reply = next(lines); reply != null; reply = next(lines)) {
                    replies.put(Optional.of(reply));
                }
            } catch (IOException | RuntimeException | Error e) {
                readFailure = e;
            }
            replies.put(Optional.empty());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private @Nullable Reply next(LineReader lines) throws IOException {
        try {
            for (byte[] line = lines.next(); line != null; line = lines.next()) {
                if (!SourceText.isBlank(line)) {
                    return conversation.accept(lines.number(), line);
                }
            }
            return null;
        } catch (InvalidInputException tooLong) {
            return Conversation.refusal(lines.number(), tooLong);
        }
    }

    private Optional<Reply> take() throws InterruptedException {
        return !taken.isEmpty() || replies.drainTo(taken, 1024) > 0 ? taken.remove() : replies.take();
    }

    private Optional<FoldlogException> reply(ReplyWriter out) throws IOException, InterruptedException {
        FoldlogException firstFailure = null;
        for (Optional<Reply> reply = take(); reply.isPresent(); reply = take()) {
            FoldlogException failure = out.line(reply.get());
            boolean answer = failure instanceof NotFoundException || failure instanceof ConflictException;
            if (firstFailure == null && (strict || !answer)) {
                firstFailure = failure;
            }
            Optional<Reply> next = taken.isEmpty() ? replies.peek() : taken.peek();
            if (next == null || next.isEmpty() || !next.get().isReady()) {
                out.flush();
            }
        }
        if (readFailure != null) {
            throw new IOException("cannot read the requests: " + readFailure, readFailure);
        }
        return Optional.ofNullable(firstFailure);
    }
}
