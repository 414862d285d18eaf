package dev.foldlog.cli;

import static dev.foldlog.cli.Task.A;
import static dev.foldlog.cli.Task.B;
import static dev.foldlog.cli.Task.C;
import static dev.foldlog.cli.Task.D;
import static dev.foldlog.cli.Task.E;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.Records;
import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import dev.foldlog.cli.SharedFile.Setup;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a save by a person, or by a program that takes no lock. */
class HandEditTest {
    private static final Task EDITED = A.with("buy some bread");

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE"})
    void aCounterGoesOnFromItsEditedValue(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.holding(directory, setup, "{\"n\":0}")) {
            Files.writeString(file.path, "{\"n\":10}");
            assertThat(file.ok("get", "n")).isEqualTo("10\n");
            assertThat(file.write("{'op':'increment','key':'n','path':''}")).contains("\"value\":11");
            Files.writeString(file.path, "{\"n\":20}");
            assertThat(file.ok("increment", "n", "")).isEqualTo("21\n");
            assertThat(file.text()).isEqualTo("{\"n\":21}");
            assertThat(file.conflicts()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "TDL"})
    void aReadShowsAnEditBesideUnpublishedWritesAndWritesNothing(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.append(B.with(1));
            String anchor = file.ok("anchor");
            file.save(EDITED, B, C);
            assertThat(file.listed()).containsExactly(EDITED, B.with(1), C);
            assertThat(Task.in(file.ok("export"))).containsExactly(EDITED, B.with(1), C);
            assertThat(file.text()).isEqualTo(file.render(EDITED, B, C));
            assertThat(file.ok("anchor")).isEqualTo(anchor);
            file.assertSettlesAt(List.of(EDITED, B.with(1), C));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void aConditionIsDecidedAfterAnEdit(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.save(EDITED, B, C, D);
            assertThat(file.request(
                            file.putRequest(A.with(1)).replace("'op'", "'ifVersion':1,'op'"),
                            file.putRequest(D.with(1)).replace("'op'", "'ifAbsent':true,'op'")))
                    .hasSize(2)
                    .allMatch(reply -> reply.contains("\"error\":\"conflict\""));
            file.assertSettlesAt(List.of(EDITED, B, C, D));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aJobCancelledOrDeletedByHandIsNotClaimed(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.ok("queue", "-c", "tasks", "--ready", file.field("n") + "=0");
            file.save(A.with(9), C);
            assertThat(Task.in(file.write("{'op':'claim','collection':'tasks','max':3}")))
                    .containsExactly(C);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE"})
    void anIdAddedByHandIsNotMadeAgain(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.holding(directory, setup, "{\"jobs\":[{\"id\":1}]}")) {
            Files.writeString(file.path, "{\"jobs\":[{\"id\":1},{\"id\":2,\"hand\":true}]}");
            assertThat(file.write("{'op':'enqueue','collection':'jobs','value':{'queued':true}}"))
                    .contains("\"key\":\"3\"");
            assertThat(file.text())
                    .isEqualTo("{\"jobs\":[{\"id\":1},{\"id\":2,\"hand\":true},{\"id\":3,\"queued\":true}]}");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOpenHandleShowsAnEditWithinATenthOfASecond(boolean readOnly) throws Exception {
        try (SharedFile file = SharedFile.holding(directory, Setup.JSON, "{\"n\":0}");
                Store store = readOnly ? Store.openReadOnly(file.path) : Store.open(file.path)) {
            Records<Integer> counters = store.collection("", Integer.class);
            int inTime = 0;
            for (int n = 1; n <= 7; n++) {
                Files.writeString(file.path, "{\"n\":" + n + "}");
                Thread.sleep(100);
                inTime += counters.get("n").orElseThrow() == n ? 1 : 0;
            }
            // A busy machine may hold up one or two.
            assertThat(inTime).isGreaterThanOrEqualTo(5);
        }
    }

    @Test
    void aWriterWithoutSyncNoticesAnEditBetweenItsBursts() throws Exception {
        try (SharedFile file = SharedFile.holding(directory, Setup.JSON, "{\"n\":0}");
                Store store =
                        Store.open(file.path, StoreOptions.defaults().noSync().noPublish())) {
            Records<Integer> counters = store.collection("", Integer.class);
            counters.increment("n", "", 1);
            store.publish();
            Files.writeString(file.path, "{\"n\":10}");
            Thread.sleep(20);
            assertThat(counters.increment("n", "", 1)).isEqualByComparingTo("11");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON_WITH_PIPE", "TDL"})
    void aCopyFromBefore1100PublishesUndoesNothing(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.delete(C);
            try (Store store =
                    Store.open(file.path, StoreOptions.defaults().noSync().noPublish())) {
                for (int n = 1; n <= 1100; n++) {
                    store.collection("tasks", byte[].class)
                            .put("b", file.json(B.with(n)).getBytes(UTF_8));
                    store.publish();
                }
            }
            file.save(EDITED, B, C);
            file.assertSettlesAt(List.of(EDITED, B.with(1100)), "b", "c");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCopyFromBeforeAPruneUndoesNothing(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.put(B.with(70));
            file.delete(C);
            file.put(D);
            file.ok("prune", "--before", 5, "--yes");
            file.save(EDITED, B, C);
            file.assertSettlesAt(List.of(EDITED, B.with(70), D), "b", "c", "d");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "TDL"})
    void aCopyFromBeforeAnEraseDoesNotBringTheRecordBack(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.ok("erase", "-c", "tasks", "c", "--yes");
            file.save(EDITED, B, C);
            file.assertSettlesAt(List.of(EDITED, B), "c");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "TDL"})
    void aCopyFromAHistoryThatARestoreDroppedIsHeldBack(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            Path backup = directory.resolve("backup");
            file.put(B.with(1));
            file.ok("backup", backup);
            file.put(B.with(2));
            file.put(D);
            Run.ok("restore", backup, file.path, "--force");
            file.save(EDITED, B.with(2), C, D);
            file.assertSettlesAt(List.of(EDITED, B.with(1), C), "b", "d");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTaskThatWasAlwaysThereCanBeDeletedOrRenamed(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            Task renamed = new Task("z", C.text(), 0);
            file.put(A.with(1));
            file.save(A.with(1), renamed);
            file.assertSettlesAt(List.of(A.with(1), renamed));
            assertThat(file.kept()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void aNewRecordOrANovelTextShowsThatAnUndoIsMeant(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.put(B.with(1));
            file.delete(C);
            file.put(D);
            file.save(A, B, C, D);
            file.assertSettlesAt(List.of(A, B, C, D));

            file.put(E);
            file.put(EDITED);
            file.save(EDITED, B, C, D);
            file.assertSettlesAt(List.of(EDITED, B, C, D));
        }
    }

    @Test
    void aFlagACounterOrAStatusDoesNotShowThatAnUndoIsMeant() throws Exception {
        String text = "{\"job\":{\"done\":%s,\"runs\":%d,\"status\":\"%s\"},\"account\":{\"balance\":%d}}";
        try (SharedFile file = SharedFile.holding(directory, Setup.JSON, text.formatted(false, 0, "new", 100))) {
            file.ok("increment", "account", "/balance", 50);
            file.ok("merge", "job", "{\"done\":true,\"runs\":1,\"status\":\"in progress\"}");
            Files.writeString(file.path, text.formatted(true, 1, "in progress", 100));
            file.ok("compact");
            assertThat(file.text()).isEqualTo(text.formatted(true, 1, "in progress", 150));
            assertThat(file.conflicts()).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void aNewValueAppliesUnlessTheSaveIsStaleAndTheLogChangedThatField(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.put(B.with(1));
            file.save(A, B.with(5), C);
            file.assertSettlesAt(List.of(A, B.with(5), C));

            file.put(B.with(6));
            file.put(D);
            file.save(A, B.with(9).with("pay the bills"), C);
            file.assertSettlesAt(List.of(A, B.with(6).with("pay the bills"), C, D), "b", "d");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "TDL"})
    void anUnpublishedWriteKeepsItsFieldEvenAgainstAnEqualNumber(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.append(B.with(1));
            file.append(D);
            file.save(EDITED, B.with(setup.tdl() ? 2 : 1), C);
            file.assertSettlesAt(List.of(EDITED, B.with(1), C, D), "b");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void aSaveThatKeepsNoRecordDeletesNothing(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.save(D);
            file.write();
            assertThat(file.listed()).containsExactlyInAnyOrder(A, B, C, D);
            assertThat(file.conflicts()).containsExactlyInAnyOrder("a", "b", "c");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE"})
    void aVersionBesideAnEmptyListIsNoKeptRecord(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.save();
            file.assertSettlesAt(List.of(A, B, C), "a", "b", "c");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "TDL"})
    void whatIsHeldBackIsNamedWithTheCommandThatAcceptsIt(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(Files.createDirectory(directory.resolve("my files")), setup)) {
            Task rent = new Task("rent", "pay the landlord", 0);
            file.put(rent);
            file.put(rent.with(1));
            file.save(EDITED, B, C, rent);
            String warning = file.run("compact").err();
            String conflict = file.ok("conflicts");
            assertThat(conflict).hasLineCount(1).contains("\"fields\":[\"/" + file.field("n") + "\"]", "\"accept\":");
            String accept = conflict.replaceFirst("(?s).*\"accept\":\"([^\"]*)\".*", "$1");
            assertThat(warning).contains(accept);
            assertThat(warning.replace(accept, "")).contains("rent").containsPattern("\\bn\\b");
            assertThat(file.kept())
                    .singleElement()
                    .satisfies(copy -> assertThat(copy).hasContent(file.render(EDITED, B, C, rent)));

            String words = Programs.output("sh", "-c", "foldlog() { printf '%s\\n' \"$@\"; }; " + accept);
            Run.ok(words.lines().toArray());
            file.assertSettlesAt(List.of(EDITED, B, C, rent));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void allThatIsDoneInTheEditCommandApplies(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.put(B.with(1));
            file.put(D);
            String editor = "cp '" + Files.writeString(directory.resolve("edited"), file.render(A, B, C)) + "'";
            List<String> environment = setup.tdl()
                    ? List.of("env", "-u", "VISUAL", "EDITOR=" + editor)
                    : List.of("env", "VISUAL=" + editor, "EDITOR=false");
            try (ChildJvm edit = ChildJvm.startUnder(environment, List.of(), Main.class, "edit", file.path)) {
                edit.finish();
            }
            file.assertSettlesAt(List.of(A, B, C));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void withHandEditsDeclaredAnUndoNeedsNoEvidence(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup, "--hand-edits")) {
            file.put(B.with(1));
            file.put(D);
            file.save(A, B, C);
            file.assertSettlesAt(List.of(A, B, C));
        }
    }

    @ParameterizedTest
    @EnumSource
    void editingTheNewestRowWithoutAnIdDoesNotDoubleIt(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyless(directory, setup, A, B)) {
            file.put(C);
            file.save(A, B, C.with(4));
            file.assertSettlesAt(List.of(A, B, C.with(4)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInsertionOrAMoveAmong2000RowsIsOneChange(Setup setup) throws Exception {
        List<Task> rows = new ArrayList<>(IntStream.range(0, 2000)
                .mapToObj(i -> new Task("r" + i, "row number " + i, 0))
                .toList());
        try (SharedFile file = SharedFile.keyless(directory, setup, rows.toArray(Task[]::new))) {
            rows.add(0, A);
            file.save(rows.toArray(Task[]::new));
            file.write();
            assertThat(file.changes().size()).isEqualTo(1);
            assertThat(file.changes().get(0)).contains(A.text(), "\"actor\":\"outside\"");

            rows.add(5, rows.remove(1500));
            file.save(rows.toArray(Task[]::new));
            file.assertSettlesAt(rows);
            assertThat(file.changes().size()).isEqualTo(2);
            assertThat(file.changes().get(1)).contains("\"op\":\"move\"").doesNotContain("\"deleted\"");
        }
    }

    @ParameterizedTest
    @EnumSource
    void reformattingIsNoChangeAndOutlastsLaterWrites(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            Files.writeString(file.path, reformatted(setup, file.render(A, B, C)));
            file.write();
            assertThat(file.text()).isEqualTo(reformatted(setup, file.render(A, B, C)));
            assertThat(file.changes()).isEmpty();

            file.delete(B);
            assertThat(file.text()).isEqualTo(reformatted(setup, file.render(A, C)));
            file.put(D);
            assertThat(file.text())
                    .startsWith(reformatted(setup, file.render(A, C, D))
                            .split("call the", -1)[0]
                            .replaceFirst("\"$", ""));
            file.assertSettlesAt(List.of(A, C, D));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE"})
    void theSpellingOfAnEditStays(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.holding(directory, setup, "{\"price\":1.5,\"name\":\"A\",\"n\":0}")) {
            Files.writeString(file.path, "{\"price\":1.50,\"name\":\"\\u0041\",\"n\":0}");
            file.write("{'op':'increment','key':'n','path':''}");
            assertThat(file.text()).isEqualTo("{\"price\":1.50,\"name\":\"\\u0041\",\"n\":1}");
        }
    }

    private static String reformatted(Setup setup, String text) {
        return setup.tdl() ? text.replaceAll("[{}]", "\"") : text.replace("  ", "\t");
    }
}
