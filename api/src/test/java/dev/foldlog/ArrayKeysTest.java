package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.FoldlogException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The keys of an array: those that it lacks, and those that are made for it. */
class ArrayKeysTest {
    @TempDir
    Path directory;

    private Path file() {
        return directory.resolve("db.json");
    }

    private Store open(String rows) throws IOException {
        return Store.open(Files.write(file(), Stores.json("{'rows':" + rows + "}")), Stores.QUIET);
    }

    private static Records<JsonNode> rows(Store store) {
        return store.collection("rows", JsonNode.class);
    }

    /** Returns the new item's id as JSON. */
    private static String enqueue(Store store) {
        String key = store.queue("rows", JsonNode.class).enqueue(Stores.tree("{}"));
        return rows(store).get(key).orElseThrow().get("id").toString();
    }

    @Test
    void anIdInAnArrayWithoutKeysIsRefusedAndTheRepeatedIdIsNamed() throws IOException {
        try (Store store = open("[{'id':'a'},{'id':'a'},{'id':'b'}]")) {
            Records<JsonNode> rows = rows(store);
            JsonNode value = Stores.tree("{'n':1}");
            for (Runnable write : List.<Runnable>of(
                    () -> rows.merge("b", value),
                    () -> rows.merge("unheard of", value),
                    () -> rows.increment("b", "/n", 1),
                    () -> rows.patch("b", Stores.json("[]")),
                    () -> rows.put("b", value),
                    () -> rows.update("b", value, same -> same),
                    () -> rows.delete("b"))) {
                assertThatThrownBy(write::run)
                        .isInstanceOf(FoldlogException.class)
                        .hasMessageContaining("the id \"a\" is repeated");
            }
            rows.merge("2", value);
            rows.put("mine", value);
        }
        assertThat(Stores.read(file()))
                .isEqualTo(Stores.tree("{'rows':[{'id':'a'},{'id':'a'},{'id':'b','n':1},{'n':1}]}"));
    }

    @Test
    void anIdIsNeverMadeAgainHoweverItsItemWent() throws IOException {
        try (Store store = open("[{'id':1},{'id':2}]")) {
            rows(store).delete("2");
            assertThat(enqueue(store)).isEqualTo("3");

            rows(store).put("10", Stores.tree("{'id':10}"));
            rows(store).delete("10");
            store.prune(store.snapshot().seq() + 1, false);
            assertThat(enqueue(store)).isEqualTo("11");

            long before = store.snapshot().seq();
            rows(store).put("20", Stores.tree("{'id':20}"));
            store.revert(before);
            assertThat(enqueue(store)).isEqualTo("21");
        }
    }

    @Test
    void anIdThatWasDeletedByHandIsNotMadeAgain() throws IOException {
        try (Store store = open("[{'id':1},{'id':2},{'id':3}]")) {
            Files.write(file(), Stores.json("{'rows':[{'id':1}]}"));
            store.publish();
            assertThat(enqueue(store)).isEqualTo("4");
        }
    }

    @ParameterizedTest
    @CsvSource({"1,2,3,4", "\"1\",\"2\",\"3\",\"4\"", "\"008\",\"009\",\"010\",\"011\""})
    void aMadeKeyFollowsItsNeighboursEvenOnceTheyAreGone(String first, String second, String third, String fourth)
            throws IOException {
        try (Store store = open("[{'id':" + first + "},{'id':" + second + "}]")) {
            assertThat(enqueue(store)).isEqualTo(third);
            rows(store).list().forEach(row -> rows(store).delete(row.key()));
            assertThat(enqueue(store)).isEqualTo(fourth);
        }
    }

    @Test
    void aMadeKeyIsTextAmongTextAndANumberOnceNumbersTakeOver() throws IOException {
        try (Store store = open("[{'id':'7'},{'id':'seven'}]")) {
            assertThat(enqueue(store)).matches("\"\\w+-\\w+\"");
            rows(store).list().forEach(row -> rows(store).delete(row.key()));
            rows(store).put("40", Stores.tree("{'id':40}"));
            assertThat(enqueue(store)).isEqualTo("41");
        }
    }
}
