package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.DamagedException;
import dev.foldlog.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store must not be harmed by what happens to its copies, nor by handles on what it replaced. */
class CopiedAndReplacedTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCopyMadeWithHardLinksAndItsOriginalGoTheirOwnWays(boolean copyWritesFirst) throws Exception {
        Programs.requirePermitted("cp", "--version");
        Path live = Files.createDirectory(directory.resolve("live")).resolve("db.json");
        Path copy = directory.resolve("copy/db.json");
        try (Store store = Store.open(live, Stores.QUIET)) {
            store.collection("", Integer.class).put("both", 1);
            store.publish();
            Thread.sleep(50); // The append lock goes in the background.
            Programs.output("cp", "-al", live.getParent(), copy.getParent());
            if (copyWritesFirst) {
                put(copy, "copy");
            }
            store.collection("", Integer.class).put("live", 1);
            store.publish();
            assertThat(Stores.verify(copy).head()).isEqualTo(copyWritesFirst ? 3 : 2);
            put(copy, "copy");
            store.collection("", Integer.class).put("later", 1);
        }

        assertThat(Stores.read(live).propertyNames()).containsExactly("both", "live", "later");
        assertThat(Stores.read(copy).propertyNames()).containsExactly("both", "copy");
        assertThat(Stores.verify(live).head()).isEqualTo(4);
        assertThat(Stores.verify(copy).head()).isEqualTo(copyWritesFirst ? 4 : 3);
    }

    @Test
    void aHandleLeftOpenOverARestoreLeavesTheNewStoreAlone() throws Exception {
        Path file = directory.resolve("db.json");
        List<String> warnings = new CopyOnWriteArrayList<>();
        try (Store old = Store.open(file, StoreOptions.defaults().onWarning(warnings::add))) {
            Records<Integer> numbers = old.collection("", Integer.class);
            numbers.put("kept", 1);
            old.backup(directory.resolve("backup"));
            IntStream.range(0, 20).forEach(n -> numbers.increment("lost", "", 1));
            Maintenance.restore(directory.resolve("backup"), file, Stores.QUIET, true);

            assertThatThrownBy(old::compact).hasMessageContaining("deleted or replaced");
            assertThatThrownBy(() -> numbers.put("late", 1)).hasMessageContaining("deleted or replaced");
            Thread.sleep(1500);
        }
        put(file, "new");

        assertThat(Stores.read(file).propertyNames()).containsExactly("kept", "new");
        assertThat(warnings).allMatch(warning -> warning.contains("deleted or replaced"));
        Stores.verify(file);
    }

    @Test
    void aWriterFindsOldDamageByItselfAndThenStops() throws Exception {
        Path file = directory.resolve("db.json");
        StoreOptions options = Stores.QUIET.noPublish();
        try (Store store = Store.open(file, options)) {
            store.collection("", String.class).put("old", "soon damaged");
            IntStream.range(0, 10)
                    .forEach(n -> store.collection("", String.class).put("filler", "x".repeat(1 << 20)));
        }
        // The last writer's reading stopped beyond the damage, so this one must also come round again.
        Stores.damage(file, "soon damaged");

        try (Store store = Store.open(file, options)) {
            Records<Integer> numbers = store.collection("", Integer.class);
            numbers.put("n", 1);
            Stores.await(
                    "the damage is found",
                    () -> Files.exists(Stores.directory(file).damageMark()));
            Thread.sleep(50);
            assertThatThrownBy(() -> numbers.put("n", 2)).isInstanceOf(DamagedException.class);
        }
    }

    private static void put(Path file, String key) {
        try (Store store = Store.open(file, Stores.QUIET)) {
            store.collection("", Integer.class).put(key, 1);
        }
    }
}
