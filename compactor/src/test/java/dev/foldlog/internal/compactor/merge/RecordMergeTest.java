package dev.foldlog.internal.compactor.merge;

import static dev.foldlog.internal.compactor.merge.Values.changed;
import static dev.foldlog.internal.compactor.merge.Values.overlay;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.state.Sandbox;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Operation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RecordMergeTest {
    private static final String KEY = "record";

    @Provide
    Arbitrary<Map<String, String>> records() {
        return Values.records();
    }

    @Provide
    Arbitrary<Set<String>> fieldNames() {
        return Arbitraries.subsetOf(Values.FIELDS);
    }

    @Property(tries = 300, seed = "1")
    void eachSavedFieldIsAppliedOrListedAndAcceptingAppliesTheRest(
            @ForAll("records") Map<String, String> base,
            @ForAll("records") Map<String, String> saved,
            @ForAll("records") Map<String, String> logged,
            @ForAll("fieldNames") Set<String> stale) {
        Sandbox state = adopt(base);
        List<EditedRecord> differences = new ArrayList<>();
        new SaveDiff("db.json", file(saved), state.view(), 1).forEachDifference(differences::add);
        state.add(List.of(Event.put(Cause.PUT, "", KEY, Values.json(logged).toBytes())));
        List<String> edits = changed(base, saved);
        Map<Pointer, String> held = new HashMap<>();
        edits.stream().filter(stale::contains).forEach(name -> held.put(Pointer.parse("/" + name), "it is stale"));
        for (EditedRecord record : differences) {
            run(state, new RecordMerge(new HoldBackRules.Ruling(record, held, null), SaveAuthor.UNKNOWN, "kept"));
        }

        List<String> applied = edits.stream()
                .filter(name -> !stale.contains(name) && !changed(base, logged).contains(name))
                .toList();
        assertThat(stored(state)).isEqualTo(overlay(logged, saved, applied));
        // The same value on both sides is no conflict, unless it is a number: two increments would look like one.
        List<String> listed = edits.stream()
                .filter(name -> !applied.contains(name))
                .filter(name -> stale.contains(name)
                        || changed(saved, logged).contains(name)
                        || saved.getOrDefault(name, "").matches("\\d"))
                .map(name -> "/" + name)
                .toList();
        List<OpenConflict> conflicts = OpenConflict.all(state.view()).toList();
        assertThat(conflicts).hasSize(listed.isEmpty() ? 0 : 1);
        assertThat(conflicts).flatMap(OpenConflict::fields).containsExactlyInAnyOrderElementsOf(listed);

        conflicts.forEach(conflict -> run(state, conflict.settle(true)));
        assertThat(stored(state)).isEqualTo(overlay(logged, saved, edits));
        assertThat(OpenConflict.all(state.view())).isEmpty();
    }

    private static Sandbox adopt(Map<String, String> record) {
        List<Event> events = new ArrayList<>();
        FileText.adopt(Path.of("db.json"), file(record), AdoptOptions.DEFAULT, events::add);
        Sandbox state = new Sandbox(List.of());
        state.add(events);
        return state;
    }

    private static byte[] file(Map<String, String> record) {
        return Json.object().with(KEY, Values.json(record)).toBytes();
    }

    private static void run(Sandbox state, Operation operation) {
        DocumentEditor document = new DocumentEditor(state.view());
        operation.apply(document, 0);
        state.add(document.events());
    }

    private static Map<String, String> stored(Sandbox state) {
        return Values.fields(Json.of(requireNonNull(OpenConflict.read(new Document(state.view()), Pointer.ROOT, KEY))));
    }
}
