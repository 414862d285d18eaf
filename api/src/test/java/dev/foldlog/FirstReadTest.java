package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A handle's first read of one record searches a long tail of the log, and must find what folding it would. */
class FirstReadTest {
    private static final List<String> COLLECTIONS = List.of("rows", "/nested/map", "/nested", "");
    private static final List<String> KEYS = List.of("k0", "$layout", "schlüssel", "map", "nested");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void itGivesTheValueAndTheVersionThatTheWriterSees(int seed) throws IOException {
        Random random = new Random(seed);
        Path file = directory.resolve("db.json");
        StoreOptions options = Stores.QUIET.noSync().noPublish().segmentBytes(Stores.TINY_SEGMENT_BYTES);
        try (Store store = Store.open(file, options.key("rows", "id"))) {
            for (int round = 0; round < 4; round++) {
                if (round == seed) {
                    store.compact();
                }
                for (int i = 0; i < 60; i++) {
                    Records<Object> records = store.collection(COLLECTIONS.get(random.nextInt(4)), Object.class);
                    String key = KEYS.get(random.nextInt(3));
                    if (random.nextInt(4) == 0) {
                        records.delete(key);
                    } else {
                        records.put(key, Map.of("n", i, "text", "x".repeat(200)));
                    }
                }
                assertThat(Disk.list(Stores.directory(file).log())).hasSizeGreaterThan(3);
                for (String collection : COLLECTIONS) {
                    for (String key : KEYS) {
                        try (Store fresh = Store.openReadOnly(file)) {
                            assertThat(fresh.collection(collection, Object.class)
                                            .getVersioned(key))
                                    .isEqualTo(store.collection(collection, Object.class)
                                            .getVersioned(key));
                        }
                    }
                }
            }
        }
    }
}
