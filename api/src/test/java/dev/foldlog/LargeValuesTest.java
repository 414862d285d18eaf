package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.maintenance.Archives;
import dev.foldlog.internal.log.options.LogOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A large record that changes often, and its archives. */
class LargeValuesTest {
    private static final int CHANGES = 12;
    private static final int RECORD_BYTES = 600_000;

    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void incrementALargeRecord() {
        file = directory.resolve("db.json");

        byte[] noise = new byte[RECORD_BYTES * 3 / 4];
        new Random(1).nextBytes(noise);
        try (Store store = Store.open(file, Stores.QUIET.noSync().noPublish())) {
            Records<Object> records = store.collection("", Object.class);
            records.put("big", Map.of("n", 0, "noise", Base64.getEncoder().encodeToString(noise)));
            for (int i = 0; i < CHANGES; i++) {
                records.increment("big", "/n", 1);
                records.put("small", i);
            }
            store.archive();
        }
    }

    @Test
    void allItsVersionsTogetherTakeLittleMoreThanOneAndEachCanBeRead() {
        try (Store store = Store.openReadOnly(file)) {
            List<Integer> counts = new ArrayList<>();
            store.history(
                    HistoryQuery.all().key("big"),
                    change -> counts.add(
                            Stores.tree(change.value().orElseThrow()).get("n").asInt()));

            assertThat(counts)
                    .isEqualTo(IntStream.rangeClosed(0, CHANGES).boxed().toList());
            assertThat(store.status().archiveBytes()).isLessThan(2L * RECORD_BYTES);
            assertThat(store.verify().head()).isEqualTo(2 + 2 * CHANGES);
        }
    }

    @Test
    void damageInsideItsBlockIsFound() throws IOException {
        Stores.flip(Disk.list(Stores.directory(file).archive()).get(0), RECORD_BYTES / 4, 3);

        assertThatThrownBy(() -> Stores.verify(file)).isInstanceOf(DamagedException.class);
    }

    /** Frames of this size are verified on several threads. */
    @Test
    void aForgedVersionWithItsChecksumFixedIsNamed() throws IOException {
        StoreDirectory store = Stores.directory(file);
        new Archives(new LogReader(store, LogOptions.defaults(warning -> {}), () -> 0))
                .rewrite(
                        Pieces.list(store).live().get(0),
                        frame -> frame.edited((seq, from, to) -> {
                            byte[] body = Arrays.copyOfRange(frame.array(), from, to);
                            body[body.length / 2] = seq == 5 ? (byte) '-' : body[body.length / 2];
                            return body;
                        }));

        assertThatThrownBy(() -> Stores.verify(file)).hasMessageContaining("breaks at seq 5");
    }

    @Test
    void anAnchorInsideAFrameOfThisSizeIsChecked() {
        try (Store store = Store.openReadOnly(file)) {
            assertThatThrownBy(() -> store.verify("5:" + "0".repeat(64))).hasMessageContaining("anchor at seq 5");
        }
    }
}
