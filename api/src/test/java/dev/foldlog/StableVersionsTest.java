package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.ConflictException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A version names one state of one record: it outlasts a split or a move, and matches no other record. */
class StableVersionsTest {
    private static final String USERS = "{'users':[{'id':'a','n':1},{'id':'b','n':2},{'id':'c','n':3}],'x':0}";
    private static final String NESTED = "{'x':0,'conf':{'a':1,'b':2,'deep':{'c':3,'d':{'e':4}}}}";

    @TempDir
    Path directory;

    private Store open(String text) throws IOException {
        return Store.open(Files.write(directory.resolve("db.json"), Stores.json(text)), Stores.QUIET);
    }

    private static Records<Integer> at(Store store, String path) {
        return store.collection(path, Integer.class);
    }

    private static Records<JsonNode> users(Store store) {
        return store.collection("users", JsonNode.class);
    }

    private static long version(Store store, String path, String key) {
        return store.collection(path, JsonNode.class)
                .getVersioned(key)
                .orElseThrow()
                .version();
    }

    @Test
    void aVersionReadByIndexDoesNotMatchTheItemThatMovesThere() throws IOException {
        try (Store store = open(USERS)) {
            long read = version(store, "/users/0", "n");
            users(store).delete("a");
            for (long stale : new long[] {read, 1}) {
                assertThatThrownBy(() -> at(store, "/users/0").putIfVersion("n", 9, stale))
                        .isInstanceOf(ConflictException.class);
            }
            assertThat(at(store, "/users/b").get("n")).hasValue(2);
        }
    }

    @Test
    void theSeqOfAWriteToTwoItemsDoesNotMatchTheSecondAtTheIndexOfTheFirst() throws IOException {
        try (Store store = open(USERS)) {
            long seq = store.transact(transaction -> {
                transaction.collection("/users/0", Integer.class).put("n", 10);
                transaction.collection("/users/1", Integer.class).put("n", 20);
            });
            assertThat(version(store, "/users/0", "n")).isEqualTo(seq);
            users(store).with(WriteOptions.none().force()).delete("a");
            at(store, "/users/0").put("other", 0);
            assertThatThrownBy(() -> at(store, "/users/0").putIfVersion("n", 9, seq))
                    .isInstanceOf(ConflictException.class);
        }
    }

    @Test
    void aVersionReadOrWrittenByIndexHoldsWhileTheItemStays() throws IOException {
        try (Store store = open(USERS)) {
            long read = version(store, "/users/0", "n");
            users(store).put("d", Stores.tree("{}"));
            at(store, "/users/0").put("other", 0);
            long written = at(store, "/users/0").putIfVersion("n", 9, read);
            users(store).delete("b");
            at(store, "/users/0").putIfVersion("n", 10, written);
            assertThat(at(store, "/users/a").get("n")).hasValue(10);
        }
    }

    @Test
    void anUpdateByIndexNeverWritesWhatItMadeOfAnotherItem() throws IOException {
        try (Store store = open(USERS)) {
            at(store, "/users/0").update("n", n -> {
                if (n == 1) {
                    users(store).delete("a");
                }
                return n + 100;
            });
            assertThat(at(store, "/users/b").get("n")).hasValue(102);
        }
    }

    @Test
    void aJobDoesNotFlushIntoTheItemThatMovedToItsIndex() throws IOException {
        try (Store store = open(USERS)) {
            Job changing = store.beginJob();
            changing.collection("/users/0", Integer.class).put("n", 9);
            Job adding = store.beginJob();
            adding.collection("/users/0", Integer.class).put("new", 9);
            users(store).delete("a");
            assertThatThrownBy(changing::flush).isInstanceOf(ConflictException.class);
            assertThatThrownBy(changing::flushOverwriting).isInstanceOf(ConflictException.class);
            assertThatThrownBy(adding::flush).isInstanceOf(ConflictException.class);
        }
    }

    @Test
    void aSplitLeavesEveryOtherVersionInReplaysCheckpointsAndBases() throws IOException {
        Function<Store, List<Long>> versions = store -> List.of(
                version(store, "conf", "b"),
                version(store, "conf", "deep"),
                version(store, "/conf/deep", "c"),
                version(store, "/conf/deep/d", "e"));
        Path file = directory.resolve("db.json");
        try (Store store = open(NESTED)) {
            assertThat(versions.apply(store)).containsOnly(1L);
            store.transact(transaction -> {
                int e = transaction
                        .collection("/conf/deep/d", Integer.class)
                        .get("e")
                        .orElseThrow();
                transaction.collection("", Integer.class).put("x", e);
            });
            assertThat(version(store, "", "conf")).isEqualTo(1);
            long seq = at(store, "conf").put("a", 5);
            assertThat(version(store, "", "conf")).isEqualTo(seq);
            assertThat(versions.apply(store)).containsOnly(1L);
        }
        for (Consumer<Store> step : List.<Consumer<Store>>of(
                Store::compact, store -> store.prune(store.snapshot().seq() + 1, false), Store::verify)) {
            try (Store store = Store.open(file)) {
                step.accept(store);
                assertThat(versions.apply(store)).containsOnly(1L);
                store.verify();
            }
        }
        try (Store store = Store.open(file)) {
            long seq = at(store, "conf").putIfVersion("b", 7, 1);
            assertThat(version(store, "conf", "b")).isEqualTo(seq);
        }
    }

    @Test
    void aRecordThatIsOnlyMovedOrRespelledKeepsItsVersion() throws IOException {
        try (Store store = open(USERS)) {
            Files.write(
                    directory.resolve("db.json"),
                    Stores.json("{'users':[{'id':'c','n':3},{'id':'a',  'n':1},{'id':'b','n':2}],'x':0}"));
            store.publish();
            assertThat(users(store).list()).map(Versioned::key).containsExactly("c", "a", "b");
            assertThat(users(store).list()).map(Versioned::version).containsOnly(1L);
        }
    }
}
