package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.LoggedTransaction;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.history.History;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which changes to read. Start from {@link #all}; each method returns a copy with its one filter set or replaced.
 * Ranges are inclusive.
 */
public final class HistoryQuery {
    private long fromSeq;
    private long toSeq = Long.MAX_VALUE;
    private @Nullable Instant since;
    private @Nullable Instant until;

    /** The JSON Pointer of the one collection that is wanted, or null for all collections. */
    private @Nullable String pointer;

    private @Nullable String key;
    private String keyPrefix = "";
    private @Nullable String actor;

    /** Whether changes to the file's layout and to foldlog's own bookkeeping are wanted too. */
    private boolean hidden;

    private HistoryQuery() {}

    /** Selects every change to the document that has not been pruned. */
    public static HistoryQuery all() {
        return new HistoryQuery();
    }

    /** Starts at a seq. If that seq was pruned, reading fails, rather than silently skipping changes. */
    public HistoryQuery from(long seq) {
        return with(copy -> copy.fromSeq = Math.max(1, seq));
    }

    /** Ends at a seq. */
    public HistoryQuery to(long seq) {
        return with(copy -> copy.toSeq = seq);
    }

    /**
     * Starts at a time. If the history at that time was pruned, reading fails, rather than silently skipping changes.
     */
    public HistoryQuery since(Instant time) {
        return with(copy -> copy.since = time);
    }

    /** Ends at a time, or at the head if the time is still to come. */
    public HistoryQuery until(Instant time) {
        return with(copy -> copy.until = time);
    }

    /** Keeps the changes to one collection's records. */
    public HistoryQuery collection(String name) {
        return with(copy -> copy.pointer = Pointer.ofCollection(name).text());
    }

    /** Keeps the changes to the records of one key. */
    public HistoryQuery key(String key) {
        return with(copy -> copy.key = key);
    }

    /** Keeps the changes to the records whose key starts with a prefix. */
    public HistoryQuery keyPrefix(String prefix) {
        return with(copy -> copy.keyPrefix = prefix);
    }

    /** Keeps one actor's changes. */
    public HistoryQuery actor(String actor) {
        return with(copy -> copy.actor = actor);
    }

    /** Also selects the changes to the file's layout and to foldlog's own bookkeeping, which are hidden by default. */
    public HistoryQuery withHidden() {
        return with(copy -> copy.hidden = true);
    }

    void forEach(StoreReader reader, Consumer<Change> action) {
        try (Follower follower = new Follower(reader, this, null, null)) {
            follower.run(reader.head(), action, () -> {}, () -> false);
        }
    }

    /** Returns the first seq to read, or 0 if the query names no start and so begins wherever the log does. */
    long firstSeq(StoreReader reader) {
        return since == null ? fromSeq : Math.max(fromSeq, reader.history().firstSeqSince(since));
    }

    long lastSeq(StoreReader reader) {
        return until == null ? toSeq : Math.min(toSeq, reader.history().lastSeqUntil(until));
    }

    boolean namesTimes() {
        return since != null || until != null;
    }

    /**
     * Returns whether a date lies within the query's times. The range of seqs does not settle that, because a wrong
     * clock may have given some transactions in the range other dates.
     */
    boolean admitsDate(long dateMillis) {
        return (since == null || History.millis(since) <= dateMillis)
                && (until == null || dateMillis <= History.millis(until));
    }

    History.TransactionReader logAfter(StoreReader reader, long seq) {
        return reader.history().after(seq).onlyFor(key);
    }

    void select(LoggedTransaction transaction, Consumer<Change> action) {
        Origin origin = transaction.origin();
        if (actor != null && !actor.equals(origin.actor())) {
            return;
        }
        for (Event event : transaction.events()) {
            if (selects(event)) {
                boolean deletes = event.kind() == Event.Kind.DELETE;
                byte[] value = deletes ? null : Spelling.compactOf(event.value());
                boolean makesCollection = !deletes && value == null;
                // The events that record a gap, a prune or an erasure are never hidden, because an auditor needs to see
                // them.
                if (hidden
                        || event.collection().equals(Event.HISTORY)
                        || !(event.hidden() || makesCollection || event.cause() == Cause.RESPELL)) {
                    String json = makesCollection
                            ? "{\"$collection\":true}"
                            : value == null ? null : new String(value, UTF_8);
                    action.accept(new Change(
                            transaction.seq(),
                            Instant.ofEpochMilli(transaction.timeMillis()),
                            origin.actor(),
                            origin.user(),
                            origin.host(),
                            origin.pid(),
                            origin.note(),
                            event.cause().word(),
                            Pointer.collectionName(event.collection()),
                            event.key(),
                            Optional.ofNullable(json)));
                }
            }
        }
    }

    private boolean selects(Event event) {
        return event.kind() != Event.Kind.ERASED
                && (pointer == null || pointer.equals(event.collection()))
                && (key == null || key.equals(event.key()))
                && event.key().startsWith(keyPrefix);
    }

    private HistoryQuery with(Consumer<HistoryQuery> change) {
        HistoryQuery copy = new HistoryQuery();
        copy.fromSeq = fromSeq;
        copy.toSeq = toSeq;
        copy.since = since;
        copy.until = until;
        copy.pointer = pointer;
        copy.key = key;
        copy.keyPrefix = keyPrefix;
        copy.actor = actor;
        copy.hidden = hidden;
        change.accept(copy);
        return copy;
    }
}
