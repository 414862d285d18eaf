package dev.foldlog.internal.merge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.history.History;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.operation.Operation;
import dev.foldlog.internal.operation.Result;
import dev.foldlog.internal.state.Projector;
import dev.foldlog.internal.state.View;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns an edited file into operations. Each merges one record when it is decided, so no write can slip in between. */
public final class OutsideEdit {
    static final String OP = "edit";

    /** What a step gives as its result if it changed a record, listed a conflict, or both. */
    public static final long APPLIED = 1;

    public static final long LISTED = 2;

    private final Differences differences;
    private final @Nullable Ancestry ancestry;
    private final boolean trusted;
    private final String kept;
    private final Map<Pointer, List<String>> newRowKeys = new ConcurrentHashMap<>();

    /**
     * Compares {@code data}, which is compact JSON, with the versions that it may be based on.
     *
     * @param versionSeqs oldest first
     * @param trusted whether the editor held the job lock, so that all of its changes apply
     */
    public OutsideEdit(
            Projector projector, History history, byte[] data, List<Long> versionSeqs, boolean trusted, String kept) {
        this.trusted = trusted;
        this.kept = kept;
        long lastSeq = versionSeqs.get(versionSeqs.size() - 1);
        View now = projector.current();
        View published = projector.at(lastSeq);
        Differences found = new Differences(data, now, published, published);
        long rowSeq = found.keyless.isEmpty() || versionSeqs.size() == 1
                ? lastSeq
                : Ancestry.closestByRows(projector, versionSeqs, found.keyless);
        this.differences = rowSeq == lastSeq ? found : new Differences(data, now, published, projector.at(rowSeq));
        boolean baseMatters = versionSeqs.size() > 1
                && differences.records.stream().anyMatch(record -> trusted || record.edited() != null);
        this.ancestry = baseMatters ? new Ancestry(projector, history, versionSeqs, differences.records) : null;
    }

    public List<Operation> steps() {
        List<Operation> steps = new ArrayList<>();
        for (int i = 0; i < differences.records.size(); i++) {
            steps.add(new Step(i));
        }
        differences.unplaced.forEach(item -> steps.add(
                (document, nowMillis) -> list(document, item, "its key is missing, or another item has it too", 0)));
        differences.orders.forEach(
                (collection, keys) -> steps.add((document, nowMillis) -> reorder(document, collection, keys)));
        return steps;
    }

    private final class Step implements Operation {
        private final int index;
        private final EditedRecord difference;

        Step(int index) {
            this.index = index;
            this.difference = differences.records.get(index);
        }

        @Override
        public Result apply(Document document, long nowMillis) {
            byte[] edited = difference.edited();
            byte[] current = difference.valueIn(document);
            byte[] base = ancestry == null ? difference.published() : ancestry.base(index);
            byte[] merged = trusted
                    ? ThreeWay.editWins(base, edited, current)
                    : ThreeWay.cautious(
                            base,
                            edited,
                            current,
                            ancestry == null ? Collections.singletonList(base) : ancestry.held(index));
            boolean applies = !ThreeWay.same(merged, current);
            try {
                if (applies) {
                    // A trial, so that a refusal leaves no half of a write behind.
                    Document trial = new Document(document.view());
                    write(trial, merged);
                    trial.events().forEach(document::add);
                }
            } catch (InvalidInputException | NotFoundException e) {
                return list(document, difference, e.getMessage(), 0);
            }
            if (ThreeWay.same(merged, ThreeWay.editWins(difference.published(), edited, merged))) {
                return new Result(true, null, applies ? APPLIED : 0);
            }
            return list(
                    document,
                    difference,
                    edited == null
                            ? "it is missing from the edited file"
                            : ThreeWay.same(base, current) || ThreeWay.same(base, edited)
                                    ? "the edit goes back to an earlier value, or drops an object"
                                    : "the log changed it too",
                    applies ? APPLIED : 0);
        }

        private void write(Document document, byte @Nullable [] value) {
            if (difference.key() != null) {
                OpenConflict.write(OP, document, difference.collection(), difference.key(), value);
            } else {
                String key = document.append(OP, difference.collection(), requireNonNull(value));
                newRowKeys
                        .computeIfAbsent(difference.collection(), collection -> new ArrayList<>())
                        .add(key);
            }
        }

        @Override
        public int weightBytes() {
            return length(difference.published()) + 2 * length(difference.edited());
        }
    }

    private Result list(Document document, EditedRecord difference, String reason, long applied) {
        document.add(new OpenConflict(
                        difference.collection(),
                        requireNonNullElse(
                                difference.key(), "#" + document.events().size()),
                        reason,
                        difference.published(),
                        difference.edited(),
                        kept)
                .event());
        return new Result(true, null, applied | LISTED);
    }

    /** Order is that of insertion, so from the first record that is out of place, all are inserted again. */
    private Result reorder(Document document, Pointer collection, List<@Nullable String> order) {
        Iterator<String> fresh = newRowKeys.getOrDefault(collection, List.of()).iterator();
        Map<String, Long> positions = new LinkedHashMap<>();
        Differences.rows(document, collection).forEach(entry -> positions.put(entry.key(), entry.position()));
        long lastInPlace = -1;
        List<String> moved = new ArrayList<>();
        for (String listed : order) {
            String key = listed == null && fresh.hasNext() ? fresh.next() : listed;
            Long position = positions.remove(key);
            if (key != null && position != null && moved.isEmpty() && position > lastInPlace) {
                lastInPlace = position;
            } else if (key != null && position != null) {
                moved.add(key);
            }
        }
        moved.forEach(key -> document.moveToEnd(OP, collection, key));
        return new Result(true, null, moved.isEmpty() ? 0 : APPLIED);
    }

    private static int length(byte @Nullable [] value) {
        return value == null ? 0 : value.length;
    }
}
