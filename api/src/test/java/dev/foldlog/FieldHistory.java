package dev.foldlog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Every value that each field of a {@link SharingSimulation} has had. It is the oracle, so it shares nothing with
 * foldlog's own merge, and it forgets nothing in a prune. Time is counted in ticks, one for each change of state.
 */
final class FieldHistory {
    private static final String ABSENT = "(absent)";

    /** A field of a row, or with an empty name, whether the row is there. */
    record Field(String row, String name) {
        String in(Map<String, Map<String, String>> rows) {
            Map<String, String> fields = rows.get(row);
            return fields == null ? ABSENT : name.isEmpty() ? "(present)" : fields.getOrDefault(name, ABSENT);
        }
    }

    /** A value that a field lost, when, and to whom. */
    private record Loss(String value, int tick, String author) {}

    private final Map<Field, List<Loss>> losses = new HashMap<>();
    /** When each text was written, or 0 if it is no evidence. */
    private final Map<String, Integer> textTicks = new HashMap<>();

    /** For two rows, the last tick that put the second before the first. */
    private final Map<List<String>, Integer> swapTicks = new HashMap<>();

    private final boolean keyless;

    private Map<String, Map<String, String>> rows;
    private int tick;
    private int prunedTick = -1;

    FieldHistory(Map<String, Map<String, String>> adopted, boolean keyless) {
        this.keyless = keyless;
        rows = adopted;
        adopted.values().forEach(row -> textTicks.put(row.get("text"), 0));
    }

    static Set<Field> differences(Map<String, Map<String, String>> from, Map<String, Map<String, String>> to) {
        Set<Field> fields = new LinkedHashSet<>();
        for (Map<String, Map<String, String>> side : List.of(from, to)) {
            side.forEach((row, values) -> {
                fields.add(new Field(row, ""));
                values.keySet().forEach(name -> fields.add(new Field(row, name)));
            });
        }
        fields.removeIf(field -> field.in(from).equals(field.in(to)));
        return fields;
    }

    /** Returns the pairs of rows that both sides have in opposite orders, each in the order of {@code from}. */
    static List<List<String>> swaps(Map<String, Map<String, String>> from, Map<String, Map<String, String>> to) {
        List<String> before = from.keySet().stream().filter(to::containsKey).toList();
        List<String> after = List.copyOf(to.keySet());
        return before.stream()
                .flatMap(first -> before.stream()
                        .skip(before.indexOf(first) + 1L)
                        .filter(second -> after.indexOf(second) < after.indexOf(first))
                        .map(second -> List.of(first, second)))
                .toList();
    }

    Map<String, Map<String, String>> rows() {
        return rows;
    }

    int tick() {
        return tick;
    }

    /** Notes a new state. With {@code evidence}, whoever shows one of its new texts must have seen all of it. */
    void advance(Map<String, Map<String, String>> next, String author, boolean evidence) {
        tick++;
        for (Field field : differences(rows, next)) {
            losses.computeIfAbsent(field, unused -> new ArrayList<>()).add(new Loss(field.in(rows), tick, author));
            if (field.name().equals("text")) {
                textTicks.merge(
                        field.in(next),
                        evidence && (prunedTick < 0 || author.equals("the log")) ? tick : 0,
                        (first, again) -> 0);
            }
        }
        swaps(rows, next).forEach(pair -> swapTicks.put(pair, tick));
        rows = next;
    }

    void pruned() {
        prunedTick = tick;
    }

    boolean changedSince(Field field, int baseTick) {
        return lossesOf(field).stream().anyMatch(loss -> loss.tick() > baseTick);
    }

    /** Returns whether a value takes a field back to before a change by another, which its author had not seen. */
    boolean undoesUnseen(Field field, String value, int baseTick, String author) {
        List<Loss> all = lossesOf(field);
        return all.stream()
                        .anyMatch(loss -> loss.tick() > baseTick && loss.value().equals(value))
                && !all.get(all.size() - 1).author().equals(author);
    }

    /** Returns whether a save shows nothing from after the last prune. */
    boolean mayPredatePrune(Map<String, Map<String, String>> shown, Map<String, Map<String, String>> save) {
        return evidenceTick(shown, save) <= prunedTick;
    }

    /** Returns whether a stale copy, or a program that failed to read, could explain a save. */
    boolean isAmbiguous(Map<String, Map<String, String>> shown, Map<String, Map<String, String>> save) {
        int evidenceTick = evidenceTick(shown, save);
        return mayPredatePrune(shown, save)
                || save.keySet().stream().noneMatch(shown::containsKey)
                || (keyless && mayRewordOldRow(shown, save, evidenceTick))
                || swaps(save, shown).stream().anyMatch(pair -> swapTicks.getOrDefault(pair, 0) > evidenceTick)
                || differences(shown, save).stream()
                        .anyMatch(field -> changedSince(field, evidenceTick) && isReturn(field, field.in(save)));
    }

    /**
     * Without keys, a new row that stands where a deleted one stood may be that very row with another text. If it has
     * one of that row's old values, then a stale copy in which the row was reworded gives exactly this save.
     */
    private boolean mayRewordOldRow(
            Map<String, Map<String, String>> shown, Map<String, Map<String, String>> save, int evidenceTick) {
        Map<String, String> added = predecessorsOfOwnRows(save, shown);
        Map<String, String> deleted = predecessorsOfOwnRows(shown, save);
        return deleted.keySet().stream()
                .anyMatch(old -> added.keySet().stream()
                        .filter(row -> added.get(row).equals(deleted.get(old)))
                        .flatMap(row -> save.get(row).entrySet().stream())
                        .anyMatch(value -> {
                            Field field = new Field(old, value.getKey());
                            return !field.in(shown).equals(value.getValue())
                                    && changedSince(field, evidenceTick)
                                    && isReturn(field, value.getValue());
                        }));
    }

    /** Returns, for each row that {@code other} lacks, the last row before it that both sides have. */
    private static Map<String, String> predecessorsOfOwnRows(
            Map<String, Map<String, String>> side, Map<String, Map<String, String>> other) {
        Map<String, String> predecessors = new HashMap<>();
        String shared = ABSENT;
        for (String row : side.keySet()) {
            if (other.containsKey(row)) {
                shared = row;
            } else {
                predecessors.put(row, shared);
            }
        }
        return predecessors;
    }

    private boolean isReturn(Field field, String value) {
        // The fields of a row that goes are judged with the row.
        return (field.name().isEmpty() || !value.equals(ABSENT))
                && lossesOf(field).stream().anyMatch(loss -> loss.value().equals(value));
    }

    /** Every new record has a novel text, so texts alone give the newest change that a save shows. */
    private int evidenceTick(Map<String, Map<String, String>> shown, Map<String, Map<String, String>> save) {
        return save.keySet().stream()
                .map(row -> new Field(row, "text"))
                .filter(text -> text.in(save).equals(text.in(shown)))
                .mapToInt(text -> textTicks.getOrDefault(text.in(save), 0))
                .max()
                .orElse(0);
    }

    private List<Loss> lossesOf(Field field) {
        return losses.getOrDefault(field, List.of());
    }
}
