package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Flush;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class OutsideEditTest {
    @TempDir
    Path directory;

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final StoreOptions options = StoreOptions.defaults().noPublish().onWarning(warnings::add);
    private Path file;
    private Store store;

    private Records<JsonNode> open(String content) throws IOException {
        file = Files.write(directory.resolve("db.json"), Stores.json(content));
        store = Store.open(file, options);
        return store.collection("items", JsonNode.class);
    }

    @AfterEach
    void verifyAndClose() {
        try (Store open = store) {
            open.verify();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "name"})
    void aStaleCopyWithOneNewRecordLosesNothingAndRevivesNothing(String field) throws IOException {
        Records<JsonNode> items = open("{'items':[{'id':'old'},{'id':'gone'}]}".replace("id", field));
        String stale = Files.readString(file);
        items.delete(field.equals("id") ? "gone" : "1");
        for (int i = 0; i < 100; i++) {
            items.put("w" + i, Stores.tree("{'" + field + "':'w" + i + "'}"));
            store.publish();
        }
        save(stale.replace("]", ",{'" + field + "':'new'}]"));
        assertThat(Stores.read(file).findValuesAsString(field))
                .hasSize(102)
                .contains("old", "new", "w0", "w99")
                .doesNotContain("gone");
        assertThat(store.conflicts()).hasSize(101);
        assertThat(warnings).singleElement().asString().contains("is held back", "so are 98 more");
    }

    @Test
    void overwritingWithAnEmptyObjectDeletesNothingUntilAccepted() throws IOException {
        open("{'v':1,'items':[{'id':'a'}]}");
        save("{}");
        assertFile("{'v':1,'items':[{'id':'a'}]}");
        store.dismiss(store.conflicts().get(0));
        store.accept(store.conflicts().get(0));
        store.publish();
        assertFile("{'v':1}");
        assertThat(store.conflicts()).isEmpty();
    }

    @Test
    void changesToDifferentFieldsMergeAndToTheSameFieldAreListed() throws IOException {
        Records<JsonNode> items = open("{'items':[{'id':'a','x':1,'y':1,'z':1,'drop':1}]}");
        items.merge("a", Stores.json("{'x':2,'z':2}"));
        save("{'items':[{'id':'first'},{'id':'a','x':1,'y':3,'z':3}]}");
        assertFile("{'items':[{'id':'first'},{'id':'a','x':2,'y':3,'z':2}]}");
        assertThat(store.conflicts())
                .singleElement()
                .satisfies(
                        conflict -> assertThat(conflict.wanted().orElseThrow()).contains("\"x\":2,\"y\":3,\"z\":3"));
        List<String> actors = new ArrayList<>();
        store.history(HistoryQuery.all().key("first"), change -> actors.add(change.actor()));
        assertThat(actors).containsOnly("outside");
    }

    @Test
    void aFieldSetBackToAnEarlierValueIsListedAndCanBeAccepted() throws IOException {
        open("{'items':[{'id':'a','status':'new'}]}").merge("a", Stores.json("{'status':'read'}"));
        store.publish();
        save("{'items':[{'id':'a','status':'new'}]}");
        assertThat(store.conflicts()).singleElement().extracting(Conflict::key).isEqualTo("a");
        store.accept(store.conflicts().get(0));
        store.publish();
        assertFile("{'items':[{'id':'a','status':'new'}]}");
    }

    @Test
    void anEditedRowWithoutAKeyIsNotDoubled() throws IOException {
        open("{'items':[{'n':'one'},{'n':'two','x':1},{'n':'three'}]}").put("later", Stores.tree("{'n':'four'}"));
        save("{'items':[{'n':'one'},{'n':'two','x':2},{'n':'three'}]}");
        assertFile("{'items':[{'n':'one'},{'n':'two','x':2},{'n':'three'},{'n':'four'}]}");
        assertThat(store.conflicts()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\0\0\0\0\0", "null", "[]", "{'items':[{'i"})
    void anUnreadableFileIsKeptAndPublishedAgain(String garbage) throws IOException {
        open("{'items':[{'id':'a'}]}");
        save(garbage);
        assertFile("{'items':[{'id':'a'}]}");
        assertThat(Stores.kept(file, "corrupt")).singleElement().satisfies(kept -> {
            assertThat(kept).hasBinaryContent(Stores.json(garbage));
            assertThat(kept.getFileName().toString()).matches("db\\.corrupt\\.\\w+\\.json");
        });
        assertThat(warnings).hasSize(1);
    }

    @Test
    void aMissingFileIsPublishedAgain() throws IOException {
        open("{'items':[]}");
        Files.delete(file);
        store.publish();
        assertFile("{'items':[]}");
        assertThat(warnings).singleElement().asString().contains("to start over");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSaveDuringASlowPublishIsNotLost(boolean afterTheLastCheck) throws IOException {
        open("{'items':[]}").put("ours", Stores.tree("{}"));
        AtomicBoolean saved = new AtomicBoolean();
        Disk slow = new Disk() {
            @Override
            public void sync(Path path, Flush flush) throws IOException {
                saveOnce(!afterTheLastCheck && path.toString().endsWith("foldlog-new"));
            }

            @Override
            public void rename(Path from, Path to) throws IOException {
                saveOnce(to.equals(file));
                super.rename(from, to);
            }

            private void saveOnce(boolean now) throws IOException {
                if (now && !saved.getAndSet(true)) {
                    Files.write(file, Stores.json("{'items':[{'id':'theirs'}]}"));
                }
            }
        };
        try (Store publisher = Store.open(file, options.disk(slow))) {
            publisher.publish();
        }
        assertThat(Stores.read(file).findValuesAsString("id")).containsExactlyInAnyOrder("ours", "theirs");
    }

    @Test
    void underTheJobLockEverythingApplies() throws Exception {
        Records<JsonNode> items = open("{'items':[{'id':'a','n':1},{'id':'b'},{'id':'c'}]}");
        items.merge("a", Stores.json("{'n':2}"));
        store.withLock("cleanup", () -> {
            assertFile("{'items':[{'id':'a','n':2},{'id':'b'},{'id':'c'}]}");
            items.merge("a", Stores.json("{'meanwhile':true}"));
            return Files.write(file, Stores.json("{'items':[{'id':'c'},{'id':'a','n':1}]}"));
        });
        assertFile("{'items':[{'id':'c'},{'id':'a','n':1,'meanwhile':true}]}");
        assertThat(warnings).isEmpty();
    }

    @Test
    void aTdlFileIsMergedTheSameWay() throws IOException {
        file = Files.writeString(
                directory.resolve("a.tdl"), "INSTALLER -name a -x 1\nNOTE -t one\nFILEINFO -targets {{a b}}\n");
        store = Store.open(file, options);
        store.collection("INSTALLER", JsonNode.class).merge("a", Stores.json("{'-y':1}"));
        save("INSTALLER -name a -x 2\nNOTE -t two\nNEW -n 1\nINSTALLER -name b\n");
        assertThat(Files.readAllLines(file))
                .containsExactly("INSTALLER -name a -x 2 -y 1", "NOTE -t two", "NEW -n 1", "INSTALLER -name b");
        assertThat(store.conflicts()).isEmpty();
    }

    @Test
    void theCommandThatAcceptsAConflictKeepsUsersTextAsText() throws IOException {
        open("{'items':{'a':1}}").put("-$(x)'y", Stores.tree("{}"));
        store.publish();
        save("{'items':{'a':1}}");

        assertThat(store.conflicts().get(0).acceptCommand()).endsWith(" --collection=items --accept -- '-$(x)'\\''y'");
    }

    @Test
    void aSecondSaveBeforeAnyPublishIsComparedWithTheFirst() throws IOException {
        Records<JsonNode> items = open("{'items':[{'t':'one','n':0},{'t':'two','n':0}]}");
        items.merge("1", Stores.json("{'unseen':true}"));
        Files.write(file, Stores.json("{'items':[{'t':'one','n':10},{'t':'two','n':0},{'t':'three'}]}"));
        assertThat(items.increment("0", "/n", 1)).isEqualByComparingTo("11");
        save("{'items':[{'t':'one','n':10},{'t':'two','n':5},{'t':'three'},{'t':'four'}]}");

        assertFile("{'items':[{'t':'one','n':11},{'t':'two','n':5,'unseen':true},{'t':'three'},{'t':'four'}]}");
        assertThat(store.conflicts()).isEmpty();
    }

    @Test
    void aVersionReadBeforeAnEditWasLoggedHoldsOnlyForTheValueThatWasRead() throws IOException {
        open("{'n':0}");
        store.close();
        long[] versions = new long[2];
        for (int n = 1; n <= 2; n++) {
            Files.write(file, Stores.json("{'n':" + n + "}"));
            try (Store reader = Store.openReadOnly(file)) {
                versions[n - 1] = reader.collection("", Integer.class)
                        .getVersioned("n")
                        .orElseThrow()
                        .version();
            }
        }
        store = Store.open(file, options);
        Records<Integer> numbers = store.collection("", Integer.class);

        assertThatThrownBy(() -> numbers.putIfVersion("n", 7, versions[0])).isInstanceOf(ConflictException.class);
        numbers.putIfVersion("n", 7, versions[1]);
        assertThat(numbers.get("n")).hasValue(7);
    }

    @Test
    void aStaleCopyIsKnownFromBeforeItsRecordsWereSplitOffOrKeyedAnew() throws IOException {
        String start = "{'a':{'cfg':{'host':'x'},'rows':[{'k':'p','n':1},{'k':'q','n':1}]}}";
        open(start);
        store.collection("", JsonNode.class).merge("a", Stores.json("{'cfg':{'host':'y'}}"));
        store.collection("/a/cfg", Integer.class).put("port", 1);
        store.collection("/a/rows", JsonNode.class).increment("0", "/n", 1);
        store.close();
        store = Store.open(file, options.key("/a/rows", "k"));
        store.publish();
        save(start.replace("'q','n':1", "'q','n':1,'mine':1"));

        assertFile("{'a':{'cfg':{'host':'y','port':1},'rows':[{'k':'p','n':2},{'k':'q','n':1,'mine':1}]}}");
        assertThat(store.conflicts()).extracting(Conflict::key).containsExactlyInAnyOrder("host", "port", "p");
    }

    @Test
    void aStaleCopyBringsBackNeitherAnErasedRecordNorAnOldOrderNorAnOldList() throws IOException {
        String start = "{'items':[{'id':'a','tags':['x']},{'id':'b'},{'id':'secret'}]}";
        Records<JsonNode> items = open(start);
        save("{'items':[{'id':'b'},{'id':'a','tags':['x']},{'id':'secret'}]}");
        items.merge("a", Stores.json("{'tags':['x','y']}"));
        store.erase("items", "secret");
        save(start.replace("['x']", "['x','z']"));

        assertFile("{'items':[{'id':'b'},{'id':'a','tags':['x','y']}]}");
        assertThat(store.conflicts()).extracting(Conflict::key).contains("a", "secret");
    }

    @Test
    void aStaleCopyDoesNotOverwriteARecordThatTookAnErasedKey() throws IOException {
        String start = "{'items':[{'id':1,'mail':'secret'},{'id':2}]}";
        Records<JsonNode> items = open(start);
        store.erase("items", "1");
        items.put("1", Stores.tree("{'mail':'new'}"));
        store.publish();
        save(start);

        assertThat(Files.readString(file)).contains("new").doesNotContain("secret");
        assertThat(store.conflicts()).extracting(Conflict::key).contains("1");
    }

    @Test
    void aProgramThatStartsItsIdsAgainOverwritesAndDeletesNothing() throws IOException {
        String start = "{'items':[{'id':1,'t':'milk'},{'id':2,'t':'rent'},{'id':3,'t':'dog'}]}";
        open(start);
        save("{'items':[{'id':1,'t':'brand new'}]}");

        assertFile(start);
        assertThat(store.conflicts()).hasSize(3);
    }

    @Test
    void aRenamedRecordOrCollectionIsNotDoubled() throws IOException {
        open("{'items':[{'id':'a'}]}").put("x", Stores.tree("{'t':'water the plants'}"));
        store.publish();
        save("{'items':[{'id':'a'},{'id':'y','t':'water the plants'}]}");
        save("{'todo':[{'id':'a'},{'id':'y','t':'water the plants'}]}");

        assertFile("{'todo':[{'id':'a'},{'id':'y','t':'water the plants'}]}");
        assertThat(store.conflicts()).isEmpty();
    }

    @Test
    void aSlipInAKeyDeletesNothing() throws IOException {
        open("{'items':[{'id':'b','n':1},{'id':'c','n':2}]}");
        save("{'items':[{'id':'b','n':1},{'id':'b','n':2}]}");

        assertFile("{'items':[{'id':'b','n':1},{'id':'c','n':2}]}");
        assertThat(store.conflicts()).extracting(Conflict::key).containsExactlyInAnyOrder("b", "c");
    }

    @Test
    void aJobThatLeavesTheFileCutShortFails() throws IOException {
        open("{'a':1}");
        assertThatThrownBy(() -> store.withLock("job", () -> Files.writeString(file, "{\"a\":")))
                .isInstanceOf(InvalidInputException.class);

        assertFile("{'a':1}");
    }

    @Test
    void aJobThatPublishesOnItsWayStillOverwritesNoOtherWriter() throws Exception {
        open("{'n':0}");
        assertThatThrownBy(() -> store.withLock("job", () -> {
                    CompletableFuture.runAsync(
                                    () -> store.collection("", Integer.class).increment("n", "", 1))
                            .join();
                    store.publish();
                    return Files.write(file, Stores.json("{'n':5}"));
                }))
                .isInstanceOf(ConflictException.class);

        assertFile("{'n':1}");
    }

    @Test
    void aJobThatMovesTheFileAwayAndFailsEmptiesNothing() throws IOException {
        open("{'a':1}");
        assertThatThrownBy(() -> store.withLock("job", () -> {
                    Files.delete(file);
                    store.collection("", Integer.class).put("b", 2);
                    throw new IOException("failed");
                }))
                .hasMessage("failed");

        assertFile("{'a':1,'b':2}");
    }

    @Test
    @Timeout(60)
    void rowsThatAllStartAlikeAreAppendedBesideADeletedOne() throws IOException {
        IntFunction<String> rows = count -> IntStream.range(1, count)
                .mapToObj(n -> "{'src':'sensor','n':" + n + "}")
                .collect(Collectors.joining(","));
        Records<JsonNode> items = open("{'items':[{'src':'sensor','n':0}," + rows.apply(20_000) + "]}");
        items.delete("0");
        store.publish();
        save("{'items':[" + rows.apply(24_000) + "]}");

        assertThat(items.size()).isEqualTo(23_999);
        assertThat(store.conflicts()).isEmpty();
    }

    @Test
    void aSaveMayBringAContainerTooLargeForOneRecord() throws IOException {
        open("{'v':1}");
        String rows = IntStream.range(0, 20)
                .mapToObj(n -> "{'id':" + n + ",'x':'" + "y".repeat(1 << 20) + "'}")
                .collect(Collectors.joining(","));
        save("{'big':[" + rows + "],'v':1}");

        assertThat(store.collection("big", JsonNode.class).size()).isEqualTo(20);
        assertThat(Stores.export(store.snapshot()).equals(Files.readString(file)))
                .isTrue();
        assertThat(store.conflicts()).isEmpty();
    }

    @Test
    void aDeferredJobFlushesOnlyItsOwnRecords() throws IOException {
        Records<JsonNode> items = open("{'items':[{'id':'mine'},{'id':'theirs'}]}");
        Job job = store.beginJob();
        TransactionRecords<JsonNode> view = job.collection("items", JsonNode.class);
        view.merge("mine", Stores.json("{'seen':" + view.size() + "}"));
        items.merge("theirs", Stores.json("{'n':1}"));
        assertThat(items.get("mine")).hasValue(Stores.tree("{'id':'mine'}"));
        job.flush();
        Job late = store.beginJob();
        late.collection("items", JsonNode.class).delete("theirs");
        items.merge("theirs", Stores.json("{'n':2}"));
        assertThatThrownBy(late::flush).isInstanceOf(ConflictException.class);
        late.flushOverwriting();
        store.publish();
        assertFile("{'items':[{'id':'mine','seen':2}]}");
    }

    private void save(String content) throws IOException {
        Files.write(file, Stores.json(content));

        store.publish();
    }

    private void assertFile(String content) throws IOException {
        assertThat(Files.readString(file)).isEqualTo(content.replace('\'', '"'));
    }
}
