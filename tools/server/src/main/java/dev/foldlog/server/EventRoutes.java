package dev.foldlog.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.Change;
import dev.foldlog.Follower;
import dev.foldlog.Store;
import dev.foldlog.Timeline;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.protocol.Descriptions;
import io.javalin.http.Context;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Server-sent events. Each stream reads the log at its own pace, so a client that stalls holds up nothing but its own
 * thread.
 */
final class EventRoutes {
    private static final int MOST_STREAMS = 32;
    /** How often an idle stream is written to. The server learns that a client has gone only when a write fails. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private static final Duration IDLE_TICK = Duration.ofSeconds(5);

    /** Writes a stream's next events, after waiting a moment for them. */
    private interface Sender {
        void send(OutputStream out) throws IOException, InterruptedException;
    }

    private final Store store;
    private final Timeline timeline;
    private final BooleanSupplier stopping;
    private final Semaphore streams = new Semaphore(MOST_STREAMS);

    EventRoutes(Store store, BooleanSupplier stopping) {
        this.store = store;
        this.timeline = store.timeline();
        this.stopping = stopping;
    }

    int open() {
        return MOST_STREAMS - streams.availablePermits();
    }

    void changes(Context request) throws InterruptedException {
        String lastId = Headers.single(request, "Last-Event-ID");
        String from = Query.of(request).text("from");
        long firstSeq = lastId != null ? seq(lastId) + 1 : from != null ? Math.max(1, seq(from)) : timeline.head() + 1;
        timeline.requireKept(firstSeq);
        if (lastId != null && firstSeq > 1) {
            // Refuse an id beyond the head, as a client may have after a restore. Resuming there would skip all changes
            // up to that id.
            timeline.require(firstSeq - 1);
        }
        try (Follower follower = store.follow(Served.changesOf(request).from(firstSeq), null)) {
            // Send an id at once, because a client that reconnects without one would start at the head of that moment,
            // and miss changes. If the start is still in the future, send none: that id would be refused, and the
            // client's URL names the start anyway.
            stream(request, follower.seq() <= timeline.head() ? place(follower.seq()) : "", out -> {
                // Only a transaction's last change gets its id, so that resuming never skips the rest of one.
                Deque<Change> held = new ArrayDeque<>();
                long before = follower.seq();
                follower.poll(
                        HEARTBEAT,
                        change -> {
                            send(out, held.poll(), change.seq());
                            held.add(change);
                        },
                        stopping);
                Change last = held.poll();
                send(out, last, 0);
                if (last == null || last.seq() < follower.seq()) {
                    // Move the client's id past the changes that the filter left out. They may be pruned before the
                    // next match, and an older id could then not resume. If the log has not grown, send a comment as a
                    // heartbeat.
                    out.write((follower.seq() == before ? ":\n\n" : place(follower.seq())).getBytes(UTF_8));
                }
            });
        }
    }

    /** Returns a message with an id and no data. It tells the client where to resume, without raising an event. */
    private static String place(long seq) {
        return "id: " + seq + "\n\n";
    }

    /** Streams the head's seq, which tells the history page to refresh, at most once a second. */
    void ticks(Context request) throws InterruptedException {
        long[] head = {timeline.head()};
        stream(request, "", out -> {
            head[0] = timeline.awaitBeyond(head[0], IDLE_TICK, stopping);
            out.write(("data: " + head[0] + "\n\n").getBytes(UTF_8));
            out.flush();
            timeline.awaitBeyond(Long.MAX_VALUE, Duration.ofSeconds(1), stopping);
        });
    }

    private void stream(Context request, String opening, Sender sender) throws InterruptedException {
        if (!streams.tryAcquire()) {
            throw new Refusal(503, "busy", "there are " + MOST_STREAMS + " event streams already");
        }
        try {
            OutputStream out = new BufferedOutputStream(
                    request.contentType("text/event-stream").res().getOutputStream(), 32 << 10);
            out.write(opening.getBytes(UTF_8));
            for (out.flush(); !stopping.getAsBoolean(); out.flush()) {
                sender.send(out);
            }
        } catch (IOException | UncheckedIOException expected) {
            // The client has gone, or has not read for the whole idle timeout.
        } finally {
            streams.release();
        }
    }

    private static void send(OutputStream out, @Nullable Change change, long nextSeq) {
        try {
            if (change != null) {
                out.write(((change.seq() == nextSeq ? "" : "id: " + change.seq() + "\n") + "data: "
                                + Descriptions.of(change) + "\n\n")
                        .getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long seq(String text) {
        if (!text.matches("\\d{1,18}")) {
            throw new InvalidInputException(JsonText.quoted(text) + " is not a seq");
        }
        return Long.parseLong(text);
    }
}
