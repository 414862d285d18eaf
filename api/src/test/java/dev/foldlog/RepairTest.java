package dev.foldlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class RepairTest {
    @TempDir
    Path directory;

    private Path file;
    private String whole;

    /** Seq 2 makes a collection, 3 to 9 add to it, 10 deletes from it, and 11 changes it. */
    @BeforeEach
    void writeHistory() throws IOException {
        file = Files.write(directory.resolve("db.json"), Stores.json("{'rows':[{'n':'adopted'},{'n':2}]}"));
        try (Store store = Store.open(file, StoreOptions.defaults().segmentBytes(66_400))) {
            Records<String> words = store.collection("words", String.class);
            IntStream.rangeClosed(2, 9).forEach(seq -> words.put("k" + seq, "value-" + seq));
            words.with(WriteOptions.none().note("removal")).delete("k3");
            words.put("k4", "changed");
        }
        whole = Files.readString(file);
    }

    @ParameterizedTest
    @CsvSource({"adopted, 1", "value-2, 2", "value-4, 4", "value-6, 6", "removal, 10", "changed, 11"})
    void damageStopsWritesAndTheFileRestoresWhatWasLost(String text, int seq) throws IOException {
        Path segment = Stores.damage(file, text);
        byte[] damaged = Files.readAllBytes(segment);
        assertThatThrownBy(this::write)
                .isInstanceOf(DamagedException.class)
                .hasMessageContainingAll("seq " + seq, segment.toString(), "foldlog repair");
        assertThat(file).hasContent(whole);
        List<String> plan = Maintenance.planRepair(file);
        assertThat(segment).hasBinaryContent(damaged);

        assertThat(Maintenance.repair(file, Stores.QUIET))
                .isEqualTo(plan)
                .anyMatch(step -> step.contains("gap at seq " + seq + "; only history"));
        assertRepaired(whole, seq);
        assertThat(Stores.kept(file, "damaged"))
                .anySatisfy(kept -> assertThat(kept).hasBinaryContent(damaged));
    }

    @Test
    void aCheckpointRestoresWhatWasLostWhenTheFileIsGone() throws IOException {
        try (Store store = Store.open(file)) {
            store.compact();
        }
        Stores.damage(file, "value-6");
        Files.delete(file);
        Maintenance.repair(file, Stores.QUIET);
        assertRepaired(whole, 6);
    }

    @Test
    void withNoWitnessOnlyTheLostTransactionIsMissing() throws IOException {
        Stores.damage(file, "value-2");
        Files.delete(file);
        assertThat(Maintenance.repair(file, Stores.QUIET)).anyMatch(step -> step.contains("written at seq 2 is lost"));
        assertRepaired(whole.replace("\"k2\":\"value-2\",", ""), 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, -1})
    void aMissingSegmentOrLogIsDamageAndNeverAnEmptyStore(int index) throws IOException {
        Path log = Stores.directory(file).log();
        Disk.deleteTree(index < 0 ? log : Disk.list(log).get(index));
        assertThatThrownBy(this::write).isInstanceOf(DamagedException.class);
        Maintenance.repair(file, Stores.QUIET);
        write();
        assertThat(Stores.read(file)).isEqualTo(((ObjectNode) Stores.JACKSON.readTree(whole)).put("next", 1));
    }

    @ParameterizedTest
    @CsvSource({"0, 30", "0, -20", "1, 30"})
    void aDamagedArchiveOrBaseIsRepairedToo(int index, int offset) throws IOException {
        try (Store store = Store.open(file)) {
            store.prune(5, false);
        }
        Path archive = Disk.list(Stores.directory(file).archive()).get(index);
        Stores.flip(archive, offset < 0 ? Files.size(archive) + offset : offset, 2);
        assertThatThrownBy(() -> Stores.verify(file))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining(archive.toString());
        List<String> steps = Maintenance.repair(file, Stores.QUIET);
        assertThat(steps.toString().contains("record a gap"))
                .as("only a damaged index loses nothing")
                .isEqualTo(offset > 0);
        write();
        assertThat(Stores.read(file)).isEqualTo(((ObjectNode) Stores.JACKSON.readTree(whole)).put("next", 1));
    }

    @Test
    void aHandleThatWasOpenAllAlongCarriesOn() throws IOException {
        try (Store store = Store.open(file, Stores.QUIET)) {
            store.collection("", Integer.class).put("before", 1);
            Stores.damage(file, "value-6");
            assertThatThrownBy(store::compact).isInstanceOf(DamagedException.class);
            assertThatThrownBy(this::write).isInstanceOf(DamagedException.class);
            Maintenance.repair(file, Stores.QUIET);
            store.collection("", Integer.class).put("after", 1);
        }
        assertThat(Files.readString(file)).contains("value-6", "before", "after");
    }

    @Test
    void aTornTailIsSetAsideUnaided() throws IOException {
        Path segment = Stores.newestSegment(file);
        int end = Files.readString(segment, ISO_8859_1).replaceAll("\0+\\z", "").length();
        Stores.flip(segment, end + 20, 3);
        assertThat(Stores.verify(file).tornBytes()).isPositive();
        assertThat(Maintenance.planRepair(file)).isEmpty();
        write();
        assertThat(Stores.kept(file, "torn")).hasSize(1);
        assertThat(Stores.newestSegment(file)).isNotEqualTo(segment);
        assertThat(Stores.verify(file).head()).isEqualTo(12);
    }

    @Test
    void aDamagedCheckpointIsMadeAgain() throws IOException {
        try (Store store = Store.open(file)) {
            store.compact();
        }
        Stores.flip(Disk.list(Stores.directory(file).checkpoints()).get(0), 40, 1);
        try (Store store = Store.open(file, Stores.QUIET)) {
            assertThat(Stores.export(store.snapshot())).isEqualTo(whole);
            store.compact();
            assertThat(store.verify().head()).isEqualTo(11);
        }
        assertThat(Disk.list(Stores.directory(file).checkpoints())).hasSize(1);
    }

    private void write() {
        try (Store store = Store.open(file, Stores.QUIET)) {
            store.collection("", Integer.class).put("next", 1);
        }
    }

    private void assertRepaired(String content, int lostSeq) {
        assertThat(file).hasContent(content);
        write();
        assertThatThrownBy(() -> Stores.verify(file))
                .isInstanceOf(DamagedException.class)
                .hasMessageContainingAll("repaired gap", lostSeq + "-" + lostSeq);
        assertThat(Maintenance.planRepair(file)).isEmpty();
    }
}
