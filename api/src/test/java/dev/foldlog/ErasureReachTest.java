package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ErasureReachTest {
    private static final StoreOptions MANUAL = Stores.QUIET.noPublish();

    @TempDir
    Path directory;

    private Path file;

    private Store open(String content) throws IOException {
        file = Files.write(directory.resolve("db.json"), Stores.json(content));
        return Store.open(file, MANUAL);
    }

    private Store rekeyed(String collection, String field) {
        return Store.open(file, MANUAL.key(collection, field));
    }

    private void save(Store store, String old, String text) throws IOException {
        store.publish();
        Files.writeString(file, Files.readString(file).replace(old.replace('\'', '"'), text.replace('\'', '"')));
        store.compact();
    }

    private void assertGone(Store store, String text) throws IOException {
        assertThat(Stores.filesHolding(file, text)).isEmpty();
        store.verify();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyRequestIdStillStopsItsRepeat(boolean pruned) throws IOException {
        try (Store store = open("{'users':{'1042':{'n':'x'}},'paid':{}}")) {
            Records<Integer> paid = store.collection("paid", Integer.class);
            List<String> ids = List.of("pay-10427", "pay-1042-a", "1042");
            ids.forEach(id -> paid.with(WriteOptions.none().requestId(id)).put("k", 1));
            long last = paid.put("k", 2);
            if (pruned) {
                store.prune(last, false);
            }

            store.erase("users", "1042");
            ids.forEach(id -> paid.with(WriteOptions.none().requestId(id)).put("k", 1));

            assertThat(paid.get("k")).hasValue(2);
            assertGone(store, "pay-1042-a");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void historyUnderEarlierKeysIsErased(boolean byOldKey) throws IOException {
        try (Store store = open("{'users':[{'u':'bob','m':'b@'},{'u':'secret-u','m':'secret-old'}]}")) {
            store.collection("users", JsonNode.class).merge("1", Stores.json("{'m':'secret-m'}"));
            store.collection("/users/1/notes", String.class).put("n", "secret-note");
        }
        try (Store store = rekeyed("users", "u")) {
            store.queue("users", JsonNode.class).claim(2, Duration.ofHours(1), Duration.ZERO);
            store.collection("users", JsonNode.class).merge("secret-u", Stores.json("{'x':1}"));
            save(store, "'u':'secret-u'", "'u':'secret-u','hand':'secret-hand'");
        }
        try (Store store = rekeyed("users", "m")) {
            if (byOldKey) {
                assertThatThrownBy(() -> store.erase("users", "secret-u")).hasMessageContaining("now \"secret-m\"");
                store.collection("users", JsonNode.class).delete("secret-m");
            }
            store.erase("users", byOldKey ? "secret-u" : "secret-m");

            assertGone(store, "secret");
            assertThat(Stores.export(store.at(1))).isEqualTo("{\"users\":[{\"u\":\"bob\",\"m\":\"b@\"}]}");
        }
    }

    @Test
    void aRowWhoseOldKeyIsTheErasedOneKeepsItsHistory() throws IOException {
        open("{'rows':[{'n':1,'t':'secret'},{'n':0,'t':'stays'}]}").close();
        try (Store store = rekeyed("rows", "n")) {
            store.erase("rows", "1");

            assertGone(store, "secret");
            assertThat(Stores.export(store.at(1))).isEqualTo("{\"rows\":[{\"n\":0,\"t\":\"stays\"}]}");
            assertThat(Stores.export(store.snapshot())).isEqualTo(Stores.export(store.at(1)));
        }
    }

    @Test
    void aRecordInsideARekeyedRowAndARowDeletedBeforeAreErased() throws IOException {
        try (Store store = open("{'users':[{'u':'ann','notes':{'a':'secret-1'}},{'u':'gone','t':'hush'}]}")) {
            store.collection("/users/0/notes", String.class).put("a", "secret-2");
            store.collection("users", JsonNode.class).delete("1");
        }
        try (Store store = rekeyed("users", "u")) {
            store.erase("/users/ann/notes", "a");
            store.erase("users", "gone");

            assertGone(store, "secret");
            assertGone(store, "hush");
            assertThat(Stores.export(store.snapshot())).isEqualTo("{\"users\":[{\"u\":\"ann\",\"notes\":{}}]}");
        }
    }

    @Test
    void tdlRowsAreFollowedThroughARekeyingOfAnyTag() throws IOException {
        file = Files.writeString(
                directory.resolve("a.tdl"), "U -n bob\nU -n secret\nL -t first\nL -t hush\nL -t last\n");
        try (Store store = Store.open(file, MANUAL)) {
            store.collection("L", JsonNode.class).delete("0");
        }
        try (Store store = rekeyed("U", "-n")) {
            store.erase("U", "secret");
            store.erase("L", "0");

            assertGone(store, "secret");
            assertGone(store, "hush");
            assertThat(file).hasContent("U -n bob\nL -t last");
            assertThat(Stores.export(store.at(1))).contains("first");
        }
    }

    @Test
    void aRecordThatWasRespelledMovedAndRenamedByHandIsErased() throws IOException {
        String row = "{'id':'secret-a','t':'secret words here'}";
        try (Store store = open("{'u':[{'id':'b'},{'id':'c'}," + row + "]}")) {
            save(store, "{'id':'b'},{'id':'c'}," + row, row + ",{'id':'b'},{'id':'c'}");
            save(store, "'t':", "'t' : ");
            save(store, "secret-a", "secret-b");
            assertThat(store.conflicts()).isEmpty();

            store.erase("u", "secret-b");

            assertGone(store, "secret");
            assertThat(Stores.export(store.snapshot())).isEqualTo("{\"u\":[{\"id\":\"b\"},{\"id\":\"c\"}]}");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'id':'secret','t':'secret twice'}", "{'t':'secret text'}"})
    void aHeldBackRowAndItsCopyAreErased(String added) throws IOException {
        try (Store store = open("{'u':[{'id':'secret','t':'secret text'},{'id':'b'}]}")) {
            save(store, "{'id':'b'}", "{'id':'b'}," + added);
            assertThat(store.conflicts()).isNotEmpty();

            store.erase("u", "secret");

            assertGone(store, "secret");
            assertThat(store.conflicts()).isEmpty();
        }
    }

    @Test
    void copiesAreScrubbedAfterTheRecordsHistoryWasPruned() throws IOException {
        try (Store store = open("{'u':[{'id':'secret'},{'id':'b'}]}")) {
            store.collection("u", JsonNode.class).delete("secret");
            store.prune(store.collection("", Integer.class).put("n", 1), false);
            Path broken = Files.writeString(Stores.directory(file).kept().resolve("db.corrupt.1.json"), "{\"b");
            assertThatThrownBy(() -> store.erase("u", "mistyped")).isInstanceOf(NotFoundException.class);
            assertThat(broken).exists();

            assertThat(store.erase("u", "secret").rewrittenCopies()).hasSize(1);
            assertGone(store, "secret");
        }
    }

    @Test
    void whatCrashesLeftIsErasedAndAMissingFileComesBackWithoutTheRecord() throws IOException {
        try (Store store = open("{'secret':1,'b':2}")) {
            Path kept = Stores.directory(file).kept();
            Path draft = Files.copy(file, directory.resolve(".db.json.foldlog-new"));
            Files.writeString(kept.resolve("replaced"), "{\"secret\":3,\"b\":2}");
            Files.writeString(kept.resolve("after-1.torn.1.bin"), "\0secret");
            Files.copy(
                    file, Files.createDirectory(kept.resolveSibling("access.1")).resolve("access"));
            Files.delete(file);

            store.erase("", "secret");

            assertGone(store, "secret");
            assertThat(draft).doesNotExist();
        }
    }

    @Test
    void aSaveThatDoesNotParseStopsTheErasureUntilItIsReplaced() throws IOException {
        try (Store store = open("{'secret':1,'b':2}")) {
            Files.writeString(file, "{\"secret\":1 \"b\":2}");
            assertThatThrownBy(() -> store.erase("", "secret")).isInstanceOf(ConflictException.class);
            store.compact(true);

            assertThat(store.erase("", "secret").deletedCopies()).hasSize(1);
            assertGone(store, "secret");
        }
    }

    @Test
    void aStoreThatARestoreSetAsideIsNamed() throws IOException {
        try (Store store = open("{'a':1}")) {
            store.backup(directory.resolve("backup"));
        }
        Path aside = Maintenance.restore(directory.resolve("backup"), file, MANUAL, true)
                .orElseThrow();
        try (Store store = Store.open(file, MANUAL)) {
            Erased erased = store.erase("", "a");
            assertThat(erased.notReached()).containsExactly(aside);
            assertThat(erased.warnings()).singleElement().asString().contains(aside.toString());
            assertThatThrownBy(() -> store.erase("", "a")).hasMessageContaining(aside.toString());
        }
    }

    @Test
    void aCopyTooLargeForTheHeapIsNamedAndKept() throws IOException {
        open("{'secret':1}").close();
        Path large = Files.writeString(
                Stores.directory(file).kept().resolve("db.edited.1.json"),
                "{\"secret\":1" + " ".repeat(30 << 20) + "}");
        try (ChildJvm child = ChildJvm.startUnder(List.of(), List.of("-Xmx64m"), Eraser.class, file)) {
            assertThat(child.finish()).contains(large + " is too large", "erase again");
        }
        assertThat(Files.size(large)).isGreaterThan(30 << 20);
        try (Store store = Store.open(file, MANUAL)) {
            assertThat(store.erase("", "secret").rewrittenCopies()).contains(large);
            assertGone(store, "secret");
        }
    }

    static final class Eraser {
        public static void main(String[] arguments) {
            try (Store store = Store.open(Path.of(arguments[0]))) {
                store.erase("", "secret");
            } catch (InvalidInputException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
