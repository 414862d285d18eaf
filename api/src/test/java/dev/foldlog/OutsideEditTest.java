package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.disk.Disk;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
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
        assertThat(warnings).singleElement().asString().contains("1 of its changes taken in and 101 held back");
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
            public void sync(Path path, AsynchronousFileChannel descriptor) throws IOException {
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
                .containsExactlyInAnyOrder(
                        "INSTALLER -name a -x 2 -y 1",
                        "NOTE -t two",
                        "FILEINFO -targets {{a b}}",
                        "NEW -n 1",
                        "INSTALLER -name b");
        assertThat(store.conflicts()).extracting(Conflict::key).containsExactly("{a b}");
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
        assertThat(store.status().fileState()).isEqualTo(Status.FileState.EDITED);
        store.publish();
    }

    private void assertFile(String content) throws IOException {
        assertThat(Files.readString(file)).isEqualTo(content.replace('\'', '"'));
    }
}
