package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Random operations, reopenings and compactions against ordered maps. */
class ModelTest {
    private static final String START =
            "{\n  \"version\": 1,\n  \"rows\": [\n    {\n      \"id\": \"k0\"\n    }\n  ],\n  \"names\": {}\n}\n";

    enum Kind {
        PUT,
        PUT_IF_VERSION,
        MERGE,
        PATCH,
        INCREMENT,
        DELETE,
        MOVE,
        HAND_EDIT,
        REOPEN,
        COMPACT,
        DROP_CHECKPOINTS
    }

    record Step(Kind kind, String collection, String key, int number) {}

    @Provide
    Arbitrary<List<Step>> steps() {
        return Combinators.combine(
                        Arbitraries.of(Kind.class),
                        Arbitraries.of("rows", "names"),
                        Arbitraries.of("k0", "k1", "k2", "a/b~", "ключ \"q\""),
                        Arbitraries.integers().between(0, 9))
                .as(Step::new)
                .list()
                .ofMinSize(10)
                .ofMaxSize(80);
    }

    @Property(tries = 40, seed = "20270102", shrinking = ShrinkingMode.OFF)
    void theStoreAgreesWithTheModelAndARebuildWithTheFile(@ForAll("steps") List<Step> steps) throws IOException {
        Path directory = Files.createTempDirectory("foldlog-model");
        Path file = Files.writeString(directory.resolve("db.json"), START);
        StoreOptions options = StoreOptions.defaults().handEdits().segmentBytes(Stores.TINY_SEGMENT_BYTES);
        Model model = new Model();
        Map<Long, String> past = new HashMap<>();
        Store store = Store.open(file, options);
        try {

            for (Step step : steps) {
                switch (step.kind) {
                    case COMPACT -> store.compact();
                    case HAND_EDIT -> model.editByHand(step, store, file);
                    case REOPEN, DROP_CHECKPOINTS -> {
                        store.close();
                        if (step.kind == Kind.DROP_CHECKPOINTS) {
                            Disk.deleteTree(Stores.directory(file).checkpoints());
                        }
                        store = Store.open(file, options);
                    }
                    default -> model.apply(step, store);
                }
                for (String name : List.of("rows", "names")) {
                    assertThat(store.collection(name, JsonNode.class).list())
                            .isEqualTo(List.copyOf(model.records(name).values()));
                }
                past.put(store.snapshot().seq(), model.document());
            }
            for (Map.Entry<Long, String> then : past.entrySet()) {
                assertThat(Stores.JACKSON
                                .readTree(Stores.export(store.at(then.getKey())))
                                .toString())
                        .isEqualTo(then.getValue());
            }
            store.close();
            assertThat(Stores.read(file).toString()).isEqualTo(model.document());
            store = Store.openReadOnly(file);
            store.verify();
            store.rebuild(directory.resolve("rebuilt.json"));
            assertThat(directory.resolve("rebuilt.json")).hasSameBinaryContentAs(file);
        } finally {
            store.close();
            Disk.deleteTree(directory);
        }
    }

    private static final class Model {
        private final Map<String, Map<String, Versioned<JsonNode>>> collections = new HashMap<>();

        /** Until a write goes into it, "names" is one record in the log, and its members share that record's version. */
        private boolean namesIsOneRecord = true;

        Model() {
            records("rows").put("k0", new Versioned<>("k0", Stores.tree("{'id':'k0'}"), 1));
        }

        Map<String, Versioned<JsonNode>> records(String name) {
            return collections.computeIfAbsent(name, absent -> new LinkedHashMap<>());
        }

        void apply(Step step, Store store) {
            Records<JsonNode> real = store.collection(step.collection, JsonNode.class);
            Map<String, Versioned<JsonNode>> records = records(step.collection);
            Versioned<JsonNode> old = records.get(step.key);
            long before = store.snapshot().seq();
            ObjectNode fresh = Stores.JACKSON.createObjectNode().put("id", step.key);
            ObjectNode edited = old == null
                    ? Stores.JACKSON.createObjectNode()
                    : (ObjectNode) old.value().deepCopy();
            if (old == null && step.collection.equals("rows")) {
                edited.put("id", step.key);
            }
            switch (step.kind) {
                case PUT -> set(records, step.key, fresh.put("n", step.number), real.put(step.key, fresh));
                case PUT_IF_VERSION -> {
                    long version = old == null ? 0 : old.version();
                    assertThatThrownBy(() -> real.putIfVersion(step.key, fresh, version + 1))
                            .isInstanceOf(ConflictException.class);
                    set(records, step.key, fresh, real.putIfVersion(step.key, fresh, version));
                }
                case MERGE ->
                    set(
                            records,
                            step.key,
                            edited.put("m", step.number).without("n"),
                            real.merge(step.key, Stores.json("{'n':null,'m':" + step.number + "}")));
                case PATCH -> {
                    byte[] patch = Stores.json("[{'op':'add','path':'/p','value':" + step.number + "}]");
                    if (old == null) {
                        assertThatThrownBy(() -> real.patch(step.key, patch)).isInstanceOf(NotFoundException.class);
                    } else {
                        set(records, step.key, edited.put("p", step.number), real.patch(step.key, patch));
                    }
                }
                case INCREMENT -> {
                    int sum = edited.path("n").asInt(0) + step.number;
                    assertThat(real.increment(step.key, "/n", step.number).intValue())
                            .isEqualTo(sum);
                    set(
                            records,
                            step.key,
                            edited.put("n", sum),
                            store.snapshot().seq());
                }
                case DELETE -> {
                    real.delete(step.key);
                    records.remove(step.key);
                }
                default -> {
                    long seq = store.transact(transaction -> {
                        transaction.collection("rows", JsonNode.class).delete(step.key);
                        transaction.collection(step.collection, JsonNode.class).put(step.key, fresh);
                    });
                    records("rows").remove(step.key);
                    set(records, step.key, fresh, seq);
                }
            }
            namesIsOneRecord &=
                    !step.collection.equals("names") || store.snapshot().seq() == before;
        }

        /** Adds a record at the top of its collection, or deletes it if it is there. */
        void editByHand(Step step, Store store, Path file) throws IOException {
            store.publish();
            Map<String, Versioned<JsonNode>> records = records(step.collection);
            Map<String, Versioned<JsonNode>> others = new LinkedHashMap<>(records);
            JsonNode fresh =
                    Stores.JACKSON.createObjectNode().put("id", step.key).put("byHand", step.number);
            records.clear();
            if (others.remove(step.key) == null) {
                set(records, step.key, fresh, store.snapshot().seq() + 1);
            }
            records.putAll(others);
            Files.writeString(file, document());
            long seq = store.publish();
            if (namesIsOneRecord && step.collection.equals("names")) {
                records.replaceAll((key, member) -> new Versioned<>(key, member.value(), seq));
            }
        }

        private static void set(Map<String, Versioned<JsonNode>> records, String key, JsonNode value, long seq) {
            records.put(key, new Versioned<>(key, value, seq));
        }

        String document() {
            ObjectNode document = Stores.JACKSON.createObjectNode().put("version", 1);
            ArrayNode rows = document.putArray("rows");
            records("rows").values().forEach(row -> rows.add(row.value()));
            ObjectNode names = document.putObject("names");
            records("names").forEach((key, name) -> names.set(key, name.value()));
            return document.toString();
        }
    }
}
