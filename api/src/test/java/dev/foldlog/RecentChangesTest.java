package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A diff and a revert look only at the records that were written, and still give what comparing all of them does. */
class RecentChangesTest {
    private static final List<String> COLLECTIONS = List.of("rows", "/nested/map");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void afterAnyFewWritesTheDiffIsTheFullOneAndARevertRestoresEveryByte(int seed) throws IOException {
        Random random = new Random(seed);
        Path file = directory.resolve("db.json");
        try (Store store = Store.open(file, Stores.QUIET.noSync().noPublish().key("rows", "id"));
                Store other = Store.openReadOnly(file)) {
            for (int i = 0; i < 400; i++) {
                write(store, COLLECTIONS.get(i % 2), "k" + i / 2, 0);
            }
            for (int round = 0; round < 30; round++) {
                if (round % 10 == seed) {
                    store.compact();
                }
                Snapshot before = store.snapshot();
                for (int left = random.nextInt(6); left >= 0; left--) {
                    int key = random.nextBoolean() ? 197 + random.nextInt(6) : random.nextInt(200);
                    write(store, COLLECTIONS.get(random.nextInt(2)), "k" + key, random.nextInt(5) - 2);
                }
                Snapshot after = store.snapshot();

                // The snapshots of two handles are always compared in full.
                assertThat(steps(before, after)).isEqualTo(steps(other.at(before.seq()), after));
                assertThat(steps(after, before)).isEqualTo(steps(after, other.at(before.seq())));
                if (round >= 15 && round % 2 == 0) {
                    store.revert(before.seq());
                    assertThat(Stores.export(store.snapshot())).isEqualTo(Stores.export(before));
                }
            }
        }
    }

    private static void write(Store store, String collection, String key, int number) {
        Records<Object> records = store.collection(collection, Object.class);
        if (number < 0) {
            records.delete(key);
        } else {
            records.put(key, Map.of("n", number));
        }
    }

    private static List<String> steps(Snapshot from, Snapshot to) {
        List<String> steps = new ArrayList<>();
        from.diffTo(to, (place, step) -> steps.add(place + " " + step));
        return steps;
    }
}
