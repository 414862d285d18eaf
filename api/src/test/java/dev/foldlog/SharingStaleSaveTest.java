package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

    @Test
    void anOldCopyDoesNotUndoThePlaceOfARecordThatWasMadeAgain() throws IOException {
        open(ids("abc"));
        items.delete("c");
        putWhole(ids("cab"));
        save(ids("abc"));

        assertHeldBack(1, ids("cab"));
    }

    @Test
    void anOldCopyDoesNotUndoThePlaceThatARevertGave() throws IOException {
        open(ids("abc"));
        long adopted = store.status().head();
        items.delete("a");
        items.put("a", Stores.tree("{'id':'a'}"));
        items.delete("a");
        store.revert(adopted);
        store.publish();
        save(ids("bca"));

        assertHeldBack(1, ids("abc"));
    }

    @ParameterizedTest
    @CsvSource({"id,false", "id,true", "n,false", "n,true"})
    void anOldCopyDoesNotUndoTheOrderThatADeleteAndAPutGave(String field, boolean pruned) throws IOException {
        open(ids("ab").replace("id", field));
        items.delete(field.equals("id") ? "a" : "0");
        items.put("a", Stores.tree("{'" + field + "':'a'}"));
        store.publish();
        if (pruned) {
            store.prune(store.status().head() + 1, false);
        }
        save(ids("ab").replace("id", field));

        assertHeldBack(1, ids("ba").replace("id", field));
    }

    @Test
    void aRekeyDoesNotHideAChangeOfOrder() throws IOException {
        open(ids("ab").replace("id", "n"));
        putWhole(ids("ba").replace("id", "n"));
        store.close();
        store = Store.open(file, Stores.QUIET.noSync().noPublish().key("items", "n"));
        store.publish();
        save(ids("ab").replace("id", "n"));

        assertHeldBack(1, ids("ba").replace("id", "n"));
    }

    @Test
    void aMoveOfARecordThatIsOnlyNewOrChangedApplies() throws IOException {
        open(ids("ab"));
        items.increment("a", "/n", 1);
        items.put("c", Stores.tree("{'id':'c'}"));
        store.publish();
        String moved = rows("{'id':'c'}", "{'id':'b'}", "{'id':'a','n':1}");
        save(moved);

        assertHeldBack(0, moved);
    }

    @Test
    void aMoveOfAChangedRecordAppliesThoughTheSaveShowsNothing() throws IOException {
        open(ids("ab"));
        items.increment("a", "/n", 1);
        store.publish();
        save(rows("{'id':'b'}", "{'id':'a','n':1}"));

        assertHeldBack(0, rows("{'id':'b'}", "{'id':'a','n':1}"));
    }

    @Test
    void aMoveOfARecordThatWasMadeAgainAppliesIfTheSaveShowsALaterChange() throws IOException {
        open(ids("ab"));
        items.delete("a");
        items.put("a", Stores.tree("{'id':'a'}"));
        items.put("c", Stores.tree("{'id':'c'}"));
        store.publish();
        save(ids("abc"));

        assertHeldBack(0, ids("abc"));
    }

    @Test
    void aRowIsNotDeletedWhileTheOverwrittenValueThatReplacesItIsHeldBack() throws IOException {
        open(rows("'todo'", "'wip'", "'later'"));
        items.with(WriteOptions.none().force()).put("0", Stores.tree("'done'"));
        store.publish();
        save(rows("'done'", "'wip'", "'todo'"));

        assertHeldBack(1, rows("'done'", "'wip'", "'later'"));
    }

    @Test
    void aRowIsNotDeletedWhileTheDeletedRowThatReplacesItIsHeldBack() throws IOException {
        open(rows("'buy milk'", "'call mum'", "'pay rent'"));
        items.delete("0");
        store.publish();
        save(rows("'call mum'", "'buy milk'"));

        assertHeldBack(1, rows("'call mum'", "'pay rent'"));
    }

    @Test
    void aRowThatChangedAfterASplitIsReplacedWholeOrNotAtAll() throws IOException {
        open(rows("'todo'", "'wip'"));
        items.with(WriteOptions.none().force()).put("0", Stores.tree("'done'"));
        store.publish();
        save(rows("'todo'", "'wip'"));
        assertHeldBack(1, rows("'done'", "'wip'"));

        store.accept(store.conflicts().get(0));
        store.publish();
        assertHeldBack(0, rows("'todo'", "'wip'"));
    }

    @ParameterizedTest
    @CsvSource({"'1,2,3', 1, '2,1,3'", "'3,2,1', 0, '3,2,1'"})
    void afterASplitAMoveIsHeldBackOnlyIfTheWholeValueOnceHadThatOrder(String saved, int conflicts, String result)
            throws IOException {
        open(rows("1,2,3"));
        putWhole(rows("2,1,3,4"));
        items.delete("3");
        store.publish();
        save(rows(saved));

        assertHeldBack(conflicts, rows(result));
    }

    private void putWhole(String content) {
        store.collection("", JsonNode.class)
                .with(WriteOptions.none().force())
                .put("items", Stores.tree(content).get("items"));
        store.publish();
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
