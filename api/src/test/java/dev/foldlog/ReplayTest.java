package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonPatch;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.projector.render.JsonRenderer;
import dev.foldlog.testing.Poller;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
    record Step(String tag, int key, int value) {}

    @Provide
    Arbitrary<List<Step>> histories() {
        return Combinators.combine(
                        Arbitraries.of("A", "B"),
                        Arbitraries.integers().between(0, 5),
                        Arbitraries.integers().between(-3, 9))
                .as(Step::new)
                .list()
                .ofMinSize(5)
                .ofMaxSize(40);
    }

    @Property(tries = 16, seed = "6", shrinking = ShrinkingMode.OFF)
    void everySeqIsWhatTheModelHeldFromTheLogFromArchivesAndFromABackup(
            @ForAll("histories") List<Step> steps, @ForAll boolean tdl) throws Exception {
        Path arena = Files.createTempDirectory("foldlog-replay");
        Path vault = Files.createDirectory(arena.resolve("vault"));
        Path file =
                Files.writeString(vault.resolve(tdl ? "db.tdl" : "db.json"), tdl ? "" : "{\"v\":1,\"A\":[],\"B\":[]}");
        Map<Long, String> past = new TreeMap<>();
        Map<String, Step> model = new LinkedHashMap<>();
        try (Store store = Store.open(
                file, StoreOptions.defaults().key("A", "id").key("B", "id").segmentBytes(Stores.TINY_SEGMENT_BYTES))) {
            for (Step step : steps) {
                Records<byte[]> records = store.collection(step.tag, byte[].class);
                long seq = step.value < 0
                        ? records.delete("k" + step.key)
                        : records.put("k" + step.key, Stores.json("{'n':'" + step.value + "'}"));
                model.compute(step.tag + step.key, (key, old) -> step.value < 0 ? null : step);
                past.put(seq, text(model.values(), tdl));
                if (step.value == 0) {
                    store.archive();
                }
            }
            try (Store busy = Store.open(file);
                    Poller load =
                            new Poller(() -> busy.collection("A", byte[].class).put("load", Stores.json("{}")))) {
                store.backup(vault.resolve("backup"));
            }
            store.publish();
            check(store, past, arena);
            store.archive();
        }
        boolean mounted = Programs.succeeds("mount", "--bind", "-o", "ro", vault.toString(), vault.toString());
        try {
            List<String> before = fingerprints(vault);
            for (Path source : List.of(file, vault.resolve("backup"))) {
                try (Store reader = Store.openReadOnly(source)) {
                    check(reader, past, arena);
                }
            }
            Maintenance.restore(Stores.directory(file).path(), arena.resolve("restored"));
            assertThat(arena.resolve("restored")).hasSameBinaryContentAs(file);
            assertThat(fingerprints(vault)).isEqualTo(before);
        } finally {
            if (mounted) {
                Programs.succeeds("umount", "--lazy", vault.toString());
            }
            Disk.deleteTree(arena);
        }
    }

    private static void check(Store store, Map<Long, String> past, Path arena) throws IOException {
        store.verify(store.anchor());
        for (Map.Entry<Long, String> then : past.entrySet()) {
            assertThat(Stores.export(store.at(then.getKey()))).isEqualTo(then.getValue());
            store.rebuild(arena.resolve("rebuilt"), then.getKey());
            assertThat(Files.readString(arena.resolve("rebuilt"))).isEqualTo(then.getValue());
            Files.delete(arena.resolve("rebuilt"));
        }
    }

    private static String text(Collection<Step> records, boolean tdl) {
        Function<String, String> array = tag -> records.stream()
                .filter(step -> step.tag.equals(tag))
                .map(step -> "{\"id\":\"k" + step.key + "\",\"n\":\"" + step.value + "\"}")
                .collect(Collectors.joining(",", "[", "]"));
        return tdl
                ? records.stream()
                        .map(step -> step.tag + " id k" + step.key + " n " + step.value + "\n")
                        .collect(Collectors.joining())
                : "{\"v\":1,\"A\":" + array.apply("A") + ",\"B\":" + array.apply("B") + "}";
    }

    private static List<String> fingerprints(Path directory) throws IOException {
        return Stores.filesUnder(directory).stream()
                .map(path -> path + " " + path.toFile().lastModified() + " "
                        + path.toFile().length())
                .toList();
    }

    @Property(tries = 16, seed = "7", shrinking = ShrinkingMode.OFF)
    void aDiffIsAPatchBetweenItsPointsAndARevertGivesTheOldBytes(
            @ForAll("histories") List<Step> steps, @ForAll boolean tdl) throws IOException {
        Path arena = Files.createTempDirectory("foldlog-diff");
        try (Store store = Store.open(
                arena.resolve(tdl ? "db.tdl" : "db.json"),
                StoreOptions.defaults().noSync().key("A", "id"))) {
            for (Step step : steps) {
                Records<byte[]> records = store.collection(step.tag, byte[].class);
                String rows = IntStream.range(0, 4)
                        .filter(bit -> (step.value >> bit & 1) == 1)
                        .mapToObj(bit -> "{'$tag':'T" + bit * step.key % 3 + "'}")
                        .collect(Collectors.joining(","));
                if (step.value < 0) {
                    records.delete("k" + step.key);
                } else {
                    records.put("k" + step.key, Stores.json("{'$body':[" + rows + "]}"));
                }
            }
            long head = store.snapshot().seq();
            for (long seq = 1; seq <= head; seq += 3) {
                Json patch = Json.array(store.diff(seq, head), step -> Json.literal(step.asPatchStep()));
                assertThat(Stores.JACKSON.readTree(
                                JsonPatch.apply(data(store, seq), patch).toBytes()))
                        .isEqualTo(Stores.JACKSON.readTree(data(store, head).toBytes()));
                store.revert(seq);
                assertThat(Stores.export(store.snapshot())).isEqualTo(Stores.export(store.at(seq)));
            }
        } finally {
            Disk.deleteTree(arena);
        }
    }

    private static Json data(Store store, long seq) {
        return Json.of(JsonRenderer.compact(store.reader().at(seq), ""));
    }

    @Test
    void searchingTheArchivesGivesWhatAReplayGives(@TempDir Path directory) {
        Path file = directory.resolve("db.json");
        try (Store store = Store.open(file, StoreOptions.defaults().noPublish())) {
            Records<Integer> numbers = store.collection("numbers", Integer.class);
            IntStream.range(0, 120_000)
                    .mapToObj(i -> numbers.putAsync("k" + i % 30_000, i))
                    .toList()
                    .forEach(CompletableFuture::join);
            store.archive();
            store.compact();
        }
        try (Store store = Store.openReadOnly(file)) {
            List<Long> seqs = new ArrayList<>();
            store.history(HistoryQuery.all().key("k7"), change -> seqs.add(change.seq()));
            assertThat(seqs).containsExactly(9L, 30_009L, 60_009L, 90_009L);
            RecordView<Integer> past = store.at(90_008).collection("numbers", Integer.class);
            assertThat(past.getVersioned("k7")).hasValue(new Versioned<>("k7", 60_007, 60_009));
            assertThat(past.get("none")).isEmpty();
            assertThat(past.size()).isEqualTo(30_000);
        }
    }
}
