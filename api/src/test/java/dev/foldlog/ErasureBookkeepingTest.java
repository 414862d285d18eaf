package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.NotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the store notes for itself loses an erased record, and nothing else. */
class ErasureBookkeepingTest {
    private static final WriteOptions ONCE = WriteOptions.none().requestId("once");

    @TempDir
    Path directory;

    private Path file;

    private Store open(String content) throws IOException {
        file = Files.write(directory.resolve("db.json"), Stores.json(content));
        return Store.open(file, Stores.QUIET.noPublish());
    }

    private static JsonNode node(String text) {
        return Stores.JACKSON.readTree(Stores.json(text));
    }

    private static void prune(Store store) {
        store.prune(store.collection("", Integer.class).put("last", 1), false);
    }

    private static JsonNode claimOnce(Store store) {
        return store.queue("jobs", JsonNode.class)
                .with(ONCE)
                .claim(1, Duration.ofHours(1), Duration.ZERO)
                .get(0)
                .value();
    }

    private void assertGone(Store store, String text) throws IOException {
        assertThat(Stores.filesHolding(file, text)).isEmpty();
        store.verify();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRowLeavesTheReplyToAnUpdateOfItsArray(boolean changedInside) throws IOException {
        try (Store store = open("{'rows':[{'id':77,'who':'secret@x'},{'id':78}]}")) {
            if (changedInside) {
                store.collection("/rows/0", String.class).put("who", "secret@y");
            }
            store.collection("", JsonNode.class).with(ONCE).update("rows", rows -> {
                ((ObjectNode) rows.get(1)).put("n", 1);
                return rows;
            });

            store.erase("rows", "77");

            assertGone(store, "secret");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {"[{'id':7,'who':'secret'}]|7", "[{'who':'secret'}]|0", "['secret']|0", "{'7':'secret'}|7"})
    void aRecordLeavesTheReplyToAClaimOfItsParent(String rows, String key) throws IOException {
        try (Store store = open("{'jobs':{}}")) {
            store.collection("jobs", JsonNode.class).put("X", node("{'rows':" + rows + "}"));
            claimOnce(store);

            store.erase("/jobs/X/rows", key);

            assertGone(store, "secret");
        }
    }

    @Test
    void aValueThatOnlyItsParentHeldLeavesAReply() throws IOException {
        try (Store store = open("{'jobs':{}}")) {
            store.collection("jobs", JsonNode.class).put("X", node("{'rows':[{'id':7,'who':'secret'}]}"));
            claimOnce(store);
            store.collection("jobs", JsonNode.class).put("X", node("{'rows':[{'id':7,'who':'other'}]}"));

            store.erase("/jobs/X/rows", "7");

            assertGone(store, "secret");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void repliesThatShareOnlyAShortKeyOrValueStay(boolean pruned) throws IOException {
        try (Store store = open("{'users':{'2':1},'jobs':[{'id':1,'n':'2'}]}")) {
            WorkQueue<JsonNode> jobs =
                    store.queue("jobs", JsonNode.class).with(WriteOptions.none().requestId("add"));
            assertThat(jobs.enqueue(node("{}"))).isEqualTo("2");
            JsonNode claimed = claimOnce(store);
            if (pruned) {
                prune(store);
            }

            store.erase("users", "2");

            assertThat(jobs.enqueue(node("{}"))).isEqualTo("2");
            if (!pruned) {
                assertThat(claimOnce(store)).isEqualTo(claimed);
            }
        }
    }

    @Test
    void aRowWhoseHistoryWasPrunedLeavesAReply() throws IOException {
        try (Store store = open("{'jobs':{}}")) {
            store.collection("jobs", JsonNode.class).put("X", node("{'rows':[{'id':7,'who':'secret'}]}"));
            claimOnce(store);
            store.collection("/jobs/X/rows", JsonNode.class).delete("7");
            prune(store);

            store.erase("/jobs/X/rows", "7");

            assertGone(store, "secret");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/users/0/contacts/secret@x, /users/0/contacts, secret@x, false",
        "/users/0/contacts/secret@x/phones/0, /users/0/contacts, secret@x, false",
        "/users/0/contacts/secret@x/phones/0, /users/0/contacts, secret@x, true",
        "/users/0/contacts/secret@x/phones/0, users, a, false"
    })
    void aKeyLeavesThePathsThatWereWrittenByIndex(String path, String collection, String key, boolean pruned)
            throws IOException {
        try (Store store = open("{'users':[{'id':'a','contacts':{'secret@x':{'phones':[{'n':1}]}}}]}")) {
            store.collection(path, Integer.class).put("n", 2);
            if (pruned) {
                prune(store);
            }

            store.erase(collection, key);

            assertGone(store, "secret");
        }
    }

    @Test
    void anIndexThatWasWrittenThroughIsNoRecordToErase() throws IOException {
        try (Store store = open("{'users':[{'id':'a'},{'id':'b'}]}")) {
            store.collection("/users/1", Integer.class).put("n", 1);

            assertThatThrownBy(() -> store.erase("users", "1")).isInstanceOf(NotFoundException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"present", "deleted", "pruned"})
    void aLongNumericKeyCannotBeWorkedOutFromTheNextId(String state) throws IOException {
        try (Store store = open("{'users':[{'id':1},{'id':4155550123}]}")) {
            if (!state.equals("present")) {
                store.collection("users", JsonNode.class).delete("4155550123");
            }
            if (state.equals("pruned")) {
                prune(store);
            }

            store.erase("users", "4155550123");

            assertGone(store, "415555012");
            assertThat(store.queue("users", JsonNode.class).enqueue(node("{}"))).isEqualTo("5000000000");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 41_000})
    void anErasedIdThatWasMadeIsNotMadeAgain(int first) throws IOException {
        try (Store store = open("{'users':[{'id':" + first + "}]}")) {
            WorkQueue<JsonNode> users = store.queue("users", JsonNode.class);

            store.erase("users", users.enqueue(node("{}")));

            assertThat(users.enqueue(node("{}"))).isEqualTo(Integer.toString(first + 2));
        }
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {"12, 12, 13", "'0041234', 0041234, '0050000'"})
    void theIdAfterAnErasedOneIsHigherAndSpelledAlike(String id, String key, String next) throws IOException {
        try (Store store = open("{'users':[{'id':" + id + "}]}")) {
            store.erase("users", key);
            store.queue("users", JsonNode.class).enqueue(node("{}"));

            assertThat(node(Stores.export(store.snapshot()))).isEqualTo(node("{'users':[{'id':" + next + "}]}"));
        }
    }
}
