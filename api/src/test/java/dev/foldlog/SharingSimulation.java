package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.FieldHistory.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One store, which the log and some editors change at random. It knows what each editor really started from. */
final class SharingSimulation implements AutoCloseable {
    private static final List<String> STATUSES = List.of("new", "running", "done");
    private static final int FEWEST_ROWS = 4;

    /** How a fresh save fared. */
    record FreshSave(boolean afterPrune, boolean ambiguous, boolean heldBack) {}

    /** What an editor has in memory, and the tick of the file that it read. */
    private record Copy(Map<String, Map<String, String>> rows, int baseTick, String author) {}

    private final TaskFile kind;
    private final Random random;
    private final Path file;
    private final Store store;
    private final Records<JsonNode> tasks;
    private final FieldHistory history;
    private final List<Copy> published = new ArrayList<>();
    private final List<Copy> saved = new ArrayList<>();
    private final List<FreshSave> freshSaves = new ArrayList<>();
    private final List<String> trace = new ArrayList<>();
    private int serial;

    SharingSimulation(Path directory, TaskFile kind, long seed) throws IOException {
        this.kind = kind;
        random = new Random(seed);
        Map<String, Map<String, String>> rows = new LinkedHashMap<>();
        while (rows.size() < 6) {
            add(rows, newRow("k" + ++serial));
        }
        file = Files.writeString(directory.resolve(kind.fileName()), kind.render(rows));
        StoreOptions options = Stores.QUIET.noSync().noPublish();
        store = Store.open(file, kind == TaskFile.KEYLESS ? options : options.key("tasks", kind.field("id")));
        tasks = store.collection("tasks", JsonNode.class);
        history = new FieldHistory(rows, kind == TaskFile.KEYLESS);
        published.add(new Copy(rows, 0, ""));
    }

    List<FreshSave> run(int steps) throws IOException {
        try {
            for (int step = 0; step < steps; step++) {
                step();
            }
            publish();
            store.verify();
            return freshSaves;
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(e.getMessage() + "\nafter these steps:\n" + String.join("\n", trace), e);
        }
    }

    private void step() throws IOException {
        int dice = random.nextInt(100);
        if (dice < 50) {
            write();
            if (random.nextInt(4) > 0) {
                publish();
            }
        } else if (dice < 75) {
            saveFresh();
        } else if (dice < 94) {
            saveStale();
        } else if (dice < 97) {
            wipe();
        } else {
            publish();
            note("prune");
            store.prune(store.status().head() + 1, false);
            history.pruned();
        }
    }

    private void write() throws IOException {
        Map<String, Map<String, String>> rows = copy(history.rows());
        Versioned<JsonNode> record = pick(tasks.list());
        Map<String, String> row = kind.row(record.value());
        int dice = random.nextInt(10);
        if (dice < 3) {
            String key = dice == 0 && kind != TaskFile.KEYLESS ? pickKeyOfThePast() : "k" + ++serial;
            row = newRow(key);
            tasks.put(key, Stores.tree(kind.json(row)));
            add(rows, row);
        } else if (dice < 5 && rows.size() > FEWEST_ROWS) {
            tasks.delete(record.key());
            rows.remove(kind.identity(row));
        } else {
            String name = changeField(row);
            if (name.equals("n") && kind != TaskFile.TDL) {
                tasks.increment(record.key(), "/n", 1);
            } else {
                tasks.merge(record.key(), kind.json(Map.of(name, row.get(name))).getBytes(UTF_8));
            }
            add(rows, row);
        }
        note("write " + describe(history.rows(), rows));
        assertThat(current()).isEqualTo(rows);
        history.advance(rows, "the log", true);
    }

    private void saveFresh() throws IOException {
        Copy shown = shown();
        Map<String, Map<String, String>> before = history.rows();
        Map<String, Map<String, String>> rows = edited(shown.rows());
        if (random.nextInt(4) == 0 && kind != TaskFile.KEYLESS) {
            // A deliberate return to an old version of a row, which may have been deleted since.
            add(rows, pick(List.copyOf(pick(published).rows().values())));
        }
        Copy save = new Copy(rows, shown.baseTick(), "editor " + ++serial);
        Set<Field> edits = FieldHistory.differences(shown.rows(), rows);
        boolean allPublished = shown.baseTick() == history.tick();
        boolean collides = edits.stream().anyMatch(field -> history.changedSince(field, shown.baseTick()));
        boolean ambiguous = history.isAmbiguous(shown.rows(), rows);
        boolean afterPrune = history.mayPredatePrune(shown.rows(), rows);

        List<Conflict> conflicts = save("fresh", save, allPublished);
        if (!ambiguous && !collides) {
            assertThat(conflicts)
                    .as("conflicts of a fresh save that is not ambiguous")
                    .isEmpty();
        }
        if (allPublished && conflicts.isEmpty()) {
            assertThat(Files.readString(file)).as("the file after a fresh save").isEqualTo(kind.render(rows));
        }
        if (!conflicts.isEmpty()) {
            note("accept all");
            conflicts.forEach(store::accept);
            history.advance(current(), save.author(), false);
        }
        Map<String, Map<String, String>> after = history.rows();
        assertThat(edits)
                .as("edits that are lost")
                .allMatch(field -> field.in(after).equals(field.in(rows)));
        if (!collides) {
            assertThat(FieldHistory.differences(before, after))
                    .as("what a fresh save changed")
                    .isSubsetOf(edits);
            freshSaves.add(new FreshSave(afterPrune, ambiguous, !conflicts.isEmpty()));
        }
        saved.add(save);
        publish();
    }

    private void saveStale() throws IOException {
        boolean again = !saved.isEmpty() && random.nextInt(3) == 0;
        List<Copy> copies = again ? saved : published;
        // Half are recent, since a copy that misses only a change or two is the hardest to tell from a fresh one.
        Copy old = pick(random.nextBoolean() ? copies : copies.subList(Math.max(0, copies.size() - 3), copies.size()));
        Copy save = new Copy(
                random.nextInt(4) == 0 ? old.rows() : edited(old.rows()),
                old.baseTick(),
                again ? old.author() : "editor " + ++serial);
        Map<String, Map<String, String>> before = history.rows();
        save(again ? "repeated" : "stale", save, false).forEach(store::dismiss);
        if (!again && FieldHistory.swaps(old.rows(), save.rows()).isEmpty()) {
            assertThat(FieldHistory.swaps(before, history.rows()))
                    .as("moves that a stale save undid, though its author moved nothing")
                    .allMatch(pair ->
                            pair.stream().anyMatch(row -> history.changedSince(new Field(row, ""), old.baseTick())));
        }
        saved.add(save);
        publish();
    }

    private void wipe() throws IOException {
        Map<String, Map<String, String>> before = history.rows();
        Map<String, Map<String, String>> rows = new LinkedHashMap<>();
        // An empty TDL file is plain damage, and no save.
        if (kind == TaskFile.TDL || random.nextBoolean()) {
            add(rows, newRow("k" + ++serial));
        }
        save("wiping", new Copy(rows, 0, "editor " + ++serial), false).forEach(store::dismiss);
        assertThat(history.rows()).as("the records after a wipe").containsAllEntriesOf(before);
        publish();
    }

    /** Saves, checks what holds for every save, and returns what was held back. */
    private List<Conflict> save(String sort, Copy save, boolean isOfAllTheState) throws IOException {
        Map<String, Map<String, String>> shown = shown().rows();
        note("%s save by %s, based on tick %d: %s"
                .formatted(sort, save.author(), save.baseTick(), describe(shown, save.rows())));
        Files.writeString(file, kind.render(save.rows()));
        store.publish();
        Map<String, Map<String, String>> before = history.rows();
        Map<String, Map<String, String>> after = current();
        List<Conflict> conflicts = store.conflicts();
        note("  changed " + describe(before, after) + " with " + conflicts.size() + " conflicts");

        assertThat(FieldHistory.differences(before, after))
                .as("acknowledged writes that a %s save undid", sort)
                .filteredOn(field ->
                        field.name().isEmpty() || (before.containsKey(field.row()) && after.containsKey(field.row())))
                .noneMatch(field -> history.undoesUnseen(field, field.in(after), save.baseTick(), save.author()));
        List<String> listed = conflicts.stream()
                .flatMap(conflict -> Stream.concat(conflict.wanted().stream(), conflict.current().stream()))
                .map(json -> kind.identity(kind.row(Stores.tree(json))))
                .toList();
        assertThat(FieldHistory.differences(shown, save.rows()))
                .as("differences that were neither applied nor listed")
                .allMatch(field -> field.in(after).equals(field.in(save.rows())) || listed.contains(field.row()));
        history.advance(after, save.author(), isOfAllTheState && conflicts.isEmpty());
        return conflicts;
    }

    private void publish() throws IOException {
        store.publish();
        note("publish");
        Map<String, Map<String, String>> rows = kind.parse(Files.readString(file));
        assertThat(rows).as("the published file").isEqualTo(history.rows());
        assertThat(store.conflicts()).as("conflicts that were settled").isEmpty();
        published.add(new Copy(rows, history.tick(), ""));
    }

    /** Returns rows after one or two edits, none of which draws on what the editor could not know. */
    private Map<String, Map<String, String>> edited(Map<String, Map<String, String>> original) {
        List<Map<String, String>> list = new ArrayList<>(copy(original).values());
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
            int dice = random.nextInt(10);
            int place = random.nextInt(list.size());
            if (dice < 2) {
                list.add(random.nextInt(list.size() + 1), newRow("k" + ++serial));
            } else if (dice < 4 && list.size() > FEWEST_ROWS) {
                list.remove(place);
            } else if (dice == 4) {
                Map<String, String> moved = list.remove(place);
                list.add(random.nextInt(list.size() + 1), moved);
            } else {
                changeField(list.get(place));
            }
        }
        Map<String, Map<String, String>> rows = new LinkedHashMap<>();
        list.forEach(row -> add(rows, row));
        return rows;
    }

    /** Changes one field, and returns its name. A row without an id keeps its text, by which it is known. */
    private String changeField(Map<String, String> row) {
        String name = pick(
                kind == TaskFile.KEYLESS ? List.of("flag", "n", "status") : List.of("flag", "n", "status", "text"));
        row.compute(name, (unused, old) -> switch (name) {
            case "flag" -> String.valueOf(!Boolean.parseBoolean(old));
            case "n" -> String.valueOf(Integer.parseInt(old) + 1);
            case "status" -> STATUSES.get((STATUSES.indexOf(old) + 1) % STATUSES.size());
            default -> novelText();
        });
        return name;
    }

    private Map<String, String> newRow(String key) {
        Map<String, String> row = new LinkedHashMap<>();
        if (kind != TaskFile.KEYLESS) {
            row.put("id", key);
        }
        row.put("text", novelText());
        row.put("flag", "false");
        row.put("n", "0");
        row.put("status", "new");
        return row;
    }

    private String novelText() {
        return "see to matter " + ++serial;
    }

    /** Returns the key of a deleted row if there is one, and otherwise a new key. */
    private String pickKeyOfThePast() {
        List<String> gone = published.stream()
                .flatMap(copy -> copy.rows().keySet().stream())
                .filter(key -> !history.rows().containsKey(key))
                .toList();
        return gone.isEmpty() ? "k" + ++serial : pick(gone);
    }

    private Copy shown() {
        return published.get(published.size() - 1);
    }

    private Map<String, Map<String, String>> current() throws IOException {
        return kind.parse(Stores.export(store.snapshot()));
    }

    private void add(Map<String, Map<String, String>> rows, Map<String, String> row) {
        rows.put(kind.identity(row), row);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void note(String step) {
        trace.add("at tick " + history.tick() + ": " + step);
    }

    private static Map<String, Map<String, String>> copy(Map<String, Map<String, String>> rows) {
        Map<String, Map<String, String>> copy = new LinkedHashMap<>();
        rows.forEach((identity, row) -> copy.put(identity, new LinkedHashMap<>(row)));
        return copy;
    }

    private static List<String> describe(Map<String, Map<String, String>> from, Map<String, Map<String, String>> to) {
        Stream<String> fields = FieldHistory.differences(from, to).stream()
                .filter(field -> to.containsKey(field.row()) != field.name().isEmpty())
                .map(field -> field.row() + "/" + field.name() + "=" + field.in(to));
        Stream<String> order = FieldHistory.swaps(to, from).stream().map(pair -> String.join(" before ", pair));
        return Stream.concat(fields, order).toList();
    }

    @Override
    public void close() {
        store.close();
    }
}
