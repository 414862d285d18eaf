package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("soak")
class BitFlipTest {
    @TempDir
    Path directory;

    @Test
    void aFlippedBitNeverGivesAWrongValueAHangOrACrash() throws IOException {
        Path pristine = Files.createDirectory(directory.resolve("pristine"));
        String expected = build(pristine.resolve("db.json"));
        Random random = new Random(Soak.seed());
        List<Flip> flips = new ArrayList<>();
        for (Path file :
                Stores.filesUnder(Stores.directory(pristine.resolve("db.json")).path())) {
            byte[] bytes = Files.readAllBytes(file);
            int end = bytes.length;
            while (end > 0 && bytes[end - 1] == 0) {
                end--;
            }
            for (int at = 0; at < Math.min(bytes.length, end + 64); at++) {
                // Chronicle's two index pages are 64 KiB of zeros, of which a sample must do.
                boolean amidZeros = Arrays.equals(
                        Arrays.copyOfRange(bytes, Math.max(0, at - 32), Math.max(0, at - 32) + 64), new byte[64]);
                if (!file.getParent().endsWith("kept") && (!amidZeros || random.nextInt(300) == 0)) {
                    flips.add(new Flip(pristine.relativize(file), at, random.nextInt(8)));
                }
            }
        }
        Collections.shuffle(flips, random);
        List<Flip> tried = flips.subList(0, Soak.rounds(200, flips.size()));
        for (Flip flip : tried) {
            assertThatCode(() -> Assertions.assertTimeoutPreemptively(
                            Duration.ofSeconds(30), () -> check(pristine, flip, expected)))
                    .as(flip.toString())
                    .doesNotThrowAnyException();
        }
        System.out.println(tried.size() + " flipped bits");
    }

    private record Flip(Path file, int offset, int bit) {}

    private static String build(Path file) throws IOException {
        Files.write(file, Stores.json("{'count':0}"));
        try (Store store = Store.open(file, StoreOptions.defaults().segmentBytes(66_700))) {
            for (int i = 0; i < 4; i++) {
                Pairs.write(store, "t" + i, 5);
                if (i == 0) {
                    store.archive();
                }
                if (i == 1) {
                    store.compact();
                }
            }
            return Stores.export(store.snapshot());
        }
    }

    private void check(Path pristine, Flip flip, String expected) throws IOException {
        Path copy = directory.resolve("copy");
        Disk.deleteTree(copy);
        Stores.copyTree(pristine, copy);
        Stores.flip(copy.resolve(flip.file), flip.offset, flip.bit);
        Path file = copy.resolve("db.json");
        // The copy must pass for the original, or every writer would start with a recovery.
        String epoch =
                new Disk().epoch(Stores.directory(pristine.resolve("db.json")).control());
        StoreOptions options = Stores.QUIET.disk(new Disk() {
            @Override
            public String epoch(Path control) {
                return epoch;
            }
        });
        try (Store reader = Store.openReadOnly(file, options)) {
            assertThat(Stores.export(reader.snapshot())).isEqualTo(expected);
        } catch (DamagedException | InvalidInputException refusal) {
            assertThat(refusal).hasMessageContaining("db.json.foldlog");
        }
        try (Store writer = Store.open(file, options)) {
            Pairs.write(writer, "t4", 5);
        } catch (DamagedException e) {
            Maintenance.repair(file, options);
            try (Store writer = Store.open(file, options)) {
                Pairs.write(writer, "t4", 5);
            }
        } catch (InvalidInputException newerFormat) {
            assertThat(flip.file).hasFileName("format");
            return;
        }
        try (Store reader = Store.openReadOnly(file, options)) {
            assertThat(Pairs.read(reader.snapshot())).hasSize(5).isEqualTo(Pairs.read(file));
        }
    }
}
