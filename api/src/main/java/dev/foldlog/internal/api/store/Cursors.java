package dev.foldlog.internal.api.store;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.DamagedException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.history.History;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.SetHidden;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The named cursors of a store. A cursor stores the seq up to which a follower has dealt with the history.
 *
 * <p>Saving a cursor is itself a transaction, so the stored seq is always behind the head. A cursor therefore also
 * counts as having passed any saves of cursors, its own or others', that directly follow its stored seq.
 */
public final class Cursors {
    private static final String CURSORS = Hidden.CURSORS.collection();

    private Cursors() {}

    /** Sets a cursor to a seq that the log has. */
    public record MoveCursor(String name, long seq) implements Operation {
        public MoveCursor {
            Limits.checkText("the cursor's name", name);
        }

        @Override
        public List<?> asked() {
            return List.of("cursor", name, seq);
        }

        @Override
        public Result apply(DocumentEditor document, long nowMillis) {
            requireWithin(name, seq, document.view().seq());
            byte[] value = Json.number(seq).toBytes();
            return new SetHidden(Cause.CURSOR, CURSORS, name, value).apply(document, nowMillis);
        }
    }

    /** Refuses a seq past the head, since the cursor would skip every change up to it. */
    public static void requireWithin(String name, long seq, long head) {
        if (seq > head) {
            throw new InvalidInputException("the cursor " + JsonText.quoted(name) + " cannot be at seq " + seq
                    + ", since the history ends at seq " + head);
        }
    }

    /** Returns the seq after which a cursor resumes, or null if it is new. */
    public static @Nullable Long resumeAfter(View view, String name) {
        Entry entry = view.get(CURSORS, Limits.checkText("the cursor's name", name));
        if (entry == null) {
            return null;
        }
        // The entry's version is the seq at which the cursor was saved. Comparing with that, and not with the head,
        // detects a cursor that was set too far ahead even after the log has grown past it.
        if (seqOf(entry) > entry.version()) {
            throw new NotFoundException("the cursor " + JsonText.quoted(name) + " was set to seq " + seqOf(entry)
                    + " when the history ended at seq " + entry.version() + ", and would skip changes; send "
                    + Json.object().with("op", "cursor").with("name", name).with("seq", entry.version())
                    + " to `foldlog pipe`, with the last seq that you have dealt with");
        }
        return seqOf(entry);
    }

    /** Returns the last seq that each cursor has dealt with. */
    public static Map<String, Long> reached(StoreReader reader, View view) {
        Map<String, Long> cursors = new LinkedHashMap<>();
        view.all(CURSORS).forEach(entry -> cursors.put(entry.key(), reached(reader, entry, view.seq())));
        return cursors;
    }

    private static long reached(StoreReader reader, Entry cursor, long lastSeq) {
        return seqOf(cursor) > cursor.version()
                ? cursor.version()
                : pastSaves(
                        reader, seqOf(cursor), Math.min(lastSeq, reader.log().visibleSeq()));
    }

    /**
     * Refuses to prune up to a seq that a cursor has not reached, unless forced. If only saves of cursors lie between a
     * cursor and that seq, the cursor is moved to the seq. After the prune, nothing could show that it had missed no
     * change.
     */
    public static void clearWayTo(OpenStore store, long baseSeq, boolean force) {
        StoreReader reader = store.reader();
        if (baseSeq <= reader.log().baseSeq()) {
            return;
        }
        List<Operation> moves = new ArrayList<>();
        reader.current().all(CURSORS).forEach(cursor -> {
            long reached = reached(reader, cursor, baseSeq);
            if (reached < baseSeq && !force) {
                throw new ConflictException("the cursor " + JsonText.quoted(cursor.key()) + " has only reached seq "
                        + reached + ", and would miss what is pruned; let it catch up, or " + Advice.FORCE);
            }
            if (reached == baseSeq && seqOf(cursor) < baseSeq) {
                moves.add(unlessMoved(cursor, new MoveCursor(cursor.key(), baseSeq)));
            }
        });
        if (!moves.isEmpty()) {
            store.write(moves);
        }
    }

    /**
     * Makes the move only if the cursor is still where it was. Its follower may be running, and the follower's own move
     * wins.
     */
    private static Operation unlessMoved(Entry cursor, MoveCursor move) {
        return (document, nowMillis) -> {
            Entry now = document.view().get(CURSORS, cursor.key());
            return now != null && seqOf(now) == seqOf(cursor) ? move.apply(document, nowMillis) : new Result.Done();
        };
    }

    /**
     * Skips the saves of cursors that directly follow {@code seq}, going no further than {@code lastSeq}. Returns the
     * seq of the last save skipped, or {@code seq} if there is none.
     */
    public static long pastSaves(StoreReader reader, long seq, long lastSeq) {
        if (seq >= lastSeq || seq < reader.log().baseSeq()) {
            return seq;
        }
        long[] passed = {seq};
        try (History.TransactionReader log = reader.history().after(seq)) {
            for (long next = seq + 1; next <= lastSeq && passed[0] == next - 1; next++) {
                log.readTo(next, transaction -> passed[0] += isSave(transaction.events()) ? 1 : 0);
            }
        } catch (NotFoundException | DamagedException expected) {
            // What was pruned meanwhile or cannot be read is not known to be a save, so the cursor stays before it.
        }
        return passed[0];
    }

    /**
     * Returns whether a transaction only saves cursors. If it had a request id, it also holds the event that stores the
     * reply.
     */
    private static boolean isSave(List<Event> events) {
        return events.stream().anyMatch(event -> event.collection().equals(CURSORS))
                && events.stream()
                        .allMatch(event -> event.collection().equals(CURSORS) || event.cause() == Cause.REMEMBER);
    }

    private static long seqOf(Entry cursor) {
        return Json.of(cursor.value()).longValue();
    }
}
