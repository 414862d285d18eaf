package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Saves that {@link SharingSimulation} reaches only rarely: changes of order, and rows replaced by unlike ones. */
class SharingStaleSaveTest {
    private static final String PLANTS = "{'t':'water the plants','n':0}";
    private static final String RENT = "{'t':'pay the rent','n':0}";
    private static final String DOG = "{'t':'walk the dog','n':0}";

    @TempDir
    Path directory;

    private Path file;
    private Store store;
    private Records<JsonNode> items;

    @AfterEach
    void verifyAndClose() {
        try (Store open = store) {
            open.verify();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"delete", "prune", "erase"})
    void aRemovedRowDoesNotComeBackInThePlaceOfAnother(String removal) throws IOException {
        open(rows(PLANTS, RENT));
        items.put("dog", Stores.tree(DOG));
        store.publish();
        if (removal.equals("erase")) {
            store.erase("items", "dog");
        } else {
            items.delete("dog");
        }
        store.publish();
        if (removal.equals("prune")) {
            store.prune(store.status().head() + 1, false);
        }
        save(rows(PLANTS, DOG));

        assertHeldBack(1, rows(PLANTS, RENT));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReplacedRowIsNeverBlendedWithAWriteToTheOldOne(boolean published) throws IOException {
        open(rows(PLANTS, RENT));
        items.increment("1", "/n", 1);
        if (published) {
            store.publish();
        }
        save(rows(PLANTS, DOG));
        assertHeldBack(1, rows(PLANTS, RENT.replace('0', '1')));

        store.accept(store.conflicts().get(0));
        store.publish();
        assertHeldBack(0, rows(PLANTS, DOG));
    }

    @Test
    void aRowThatTheLogNeverTouchedMayBeReplaced() throws IOException {
        open(rows(PLANTS, RENT));
        items.increment("0", "/n", 1);
        store.publish();
        save(rows(PLANTS.replace('0', '1'), DOG));

        assertHeldBack(0, rows(PLANTS.replace('0', '1'), DOG));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCopyFromBetweenTwoMovesDoesNotUndoTheSecond(boolean pruned) throws IOException {
        open(ids("abcde"));
        save(ids("bcade"));
        save(ids("ebcad"));
        if (pruned) {
            store.prune(store.status().head() + 1, false);
        }
        save(ids("bcade"));

        assertHeldBack(1, ids("ebcad"));
    }

    @Test
    void thePrunedPlaceOfADeletedRecordDoesNotHideAStaleMoveOfItsSuccessor() throws IOException {
        open(ids("abcd"));
        save(ids("dabc"));
        items.delete("d");
        items.put("d", Stores.tree("{'id':'d'}"));
        store.publish();
        store.prune(store.status().head() + 1, false);
        items.put("e", Stores.tree("{'id':'e'}"));
        store.publish();
        save(ids("abdec"));
        save(ids("abcde"));

        assertHeldBack(1, ids("abdec"));
    }

    @Test
    void aMoveAppliesIfTheRecordsNeverStoodThatWay() throws IOException {
        open(ids("abc"));
        save(ids("anbc"));
        save(ids("abcn"));

        assertHeldBack(0, ids("abcn"));
    }

    private static String rows(String... rows) {
        return "{'items':[" + String.join(",", rows) + "]}";
    }

    private static String ids(String letters) {
        return rows(letters.chars().mapToObj(id -> "{'id':'" + (char) id + "'}").toArray(String[]::new));
    }

    private void open(String content) throws IOException {
        file = Files.write(directory.resolve("db.json"), Stores.json(content));
        store = Store.open(file, Stores.QUIET.noSync().noPublish());
        items = store.collection("items", JsonNode.class);
    }

    private void save(String content) throws IOException {
        Files.write(file, Stores.json(content));
        store.publish();
    }

    private void assertHeldBack(int conflicts, String content) {
        assertThat(file).hasContent(content.replace('\'', '"'));
        assertThat(store.conflicts()).hasSize(conflicts);
    }
}
