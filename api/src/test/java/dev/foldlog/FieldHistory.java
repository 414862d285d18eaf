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

    private Map<String, Map<String, String>> rows;
    private int tick;
    private int prunedTick = -1;

    FieldHistory(Map<String, Map<String, String>> adopted) {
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
                || differences(shown, save).stream()
                        .anyMatch(field -> changedSince(field, evidenceTick) && isReturn(field, field.in(save)));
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
