package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.ModelTest.Dice;
import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The steps of {@link ModelTest} that write records. */
final class RecordSteps {
    private RecordSteps() {}

    static void put(ModelledStore store, Dice dice) {
        ObjectNode value = fresh(dice);
        set(store, dice, value, store.records(dice.collection()).put(dice.key(), value));
    }

    static void putAll(ModelledStore store, Dice dice) {
        Map<String, JsonNode> batch = new LinkedHashMap<>();
        for (String key : List.of(dice.key(), "k0")) {
            batch.put(key, fresh(new Dice(dice.collection(), key, dice.number())));
        }
        long seq = store.records(dice.collection()).putAllAsync(batch).join();
        batch.forEach((key, value) -> store.model.set(dice.collection(), key, value, seq));
    }

    static void putIfVersion(ModelledStore store, Dice dice) {
        Versioned<JsonNode> old = store.model.records(dice.collection()).get(dice.key());
        long version = old == null ? 0 : old.version();
        Records<JsonNode> real = store.records(dice.collection());
        assertThatThrownBy(() -> real.putIfVersion(dice.key(), fresh(dice), version + 1))
                .isInstanceOf(ConflictException.class);
        set(store, dice, fresh(dice), real.putIfVersion(dice.key(), fresh(dice), version));
    }

    static void merge(ModelledStore store, Dice dice) {
        ObjectNode value = editable(store, dice).put("m", dice.number()).without("n");
        set(
                store,
                dice,
                value,
                store.records(dice.collection())
                        .merge(dice.key(), Stores.json("{'n':null,'m':" + dice.number() + "}")));
    }

    static void patch(ModelledStore store, Dice dice) {
        byte[] patch = Stores.json("[{'op':'add','path':'/p','value':" + dice.number() + "}]");
        Records<JsonNode> real = store.records(dice.collection());
        if (store.model.records(dice.collection()).containsKey(dice.key())) {
            set(store, dice, editable(store, dice).put("p", dice.number()), real.patch(dice.key(), patch));
        } else {
            assertThatThrownBy(() -> real.patch(dice.key(), patch)).isInstanceOf(NotFoundException.class);
        }
    }

    static void increment(ModelledStore store, Dice dice) {
        add(store, dice, store.records(dice.collection()));
    }

    static void delete(ModelledStore store, Dice dice) {
        store.records(dice.collection()).delete(dice.key());
        store.model.records(dice.collection()).remove(dice.key());
    }

    static void move(ModelledStore store, Dice dice) {
        long seq = store.real().transact(transaction -> {
            transaction.collection("rows", JsonNode.class).delete(dice.key());
            transaction.collection(dice.collection(), JsonNode.class).put(dice.key(), fresh(dice));
        });
        store.model.records("rows").remove(dice.key());
        set(store, dice, fresh(dice), seq);
    }

    static void updateAfterAsyncPut(ModelledStore store, Dice dice) {
        Records<JsonNode> real = store.records(dice.collection());
        CompletableFuture<Long> put = real.putAsync(dice.key(), fresh(dice));
        List<JsonNode> shown = new ArrayList<>();
        real.update(dice.key(), value -> {
            shown.add(value.deepCopy());
            return ((ObjectNode) value).put("u", true);
        });
        assertThat(shown).containsOnly(fresh(dice));
        set(store, dice, fresh(dice).put("u", true), put.join() + 1);
    }

    /**
     * The first use of an id adds to a number, a repeat writes nothing, and another request under that id is refused.
     */
    static void requestWithId(ModelledStore store, Dice dice) {
        String id = "pay-1042" + dice.number() % 4;
        Dice first = store.model.requests.putIfAbsent(id, dice);
        Function<Dice, Records<JsonNode>> named = asked ->
                store.records(asked.collection()).with(WriteOptions.none().requestId(id));
        if (first == null) {
            add(store, dice, named.apply(dice));
            return;
        }
        long head = store.real().snapshot().seq();
        try {
            named.apply(first).increment(first.key(), "/n", first.number());
        } catch (InvalidInputException replyWasErased) {
            assertThat(replyWasErased).hasMessageContaining("erase");
        }
        if (!store.model.blurredRequests.contains(id)) {
            assertThatThrownBy(() -> named.apply(first).increment(first.key(), "/n", first.number() + 1))
                    .isInstanceOf(InvalidInputException.class);
        }
        assertThat(store.real().snapshot().seq()).isEqualTo(head);
    }

    /** A version that was read through an index must not hold for the row that has moved there. */
    static void writeThroughIndex(ModelledStore store, Dice dice) {
        List<ObjectNode> users = store.model.users;
        Records<Integer> first = store.real().collection("/users/0", Integer.class);
        long version = first.getVersioned("n").orElseThrow().version();
        if (dice.number() < 4 && users.size() > 1) {
            store.records("users")
                    .with(WriteOptions.none().force())
                    .delete(store.records("users").list().get(0).key());
            users.remove(0);
            assertThatThrownBy(() -> first.putIfVersion("n", -1, version)).isInstanceOf(ConflictException.class);
        } else {
            first.putIfVersion("n", dice.number(), version);
            users.set(0, users.get(0).deepCopy().put("n", dice.number()));
        }
    }

    /** Adds a record at the top of its collection, or deletes it if it is there. A read must show that by itself. */
    static void editByHand(ModelledStore store, Dice dice) throws Exception {
        // The collection is addressed first, so that its records have versions of their own.
        put(store, new Dice(dice.collection(), "k0", 0));
        long head = store.real().publish();
        Map<String, Versioned<JsonNode>> records = store.model.records(dice.collection());
        Map<String, Versioned<JsonNode>> others = new LinkedHashMap<>(records);
        records.clear();
        if (others.remove(dice.key()) == null) {
            set(store, dice, fresh(dice), head + 1);
        }
        records.putAll(others);
        Files.move(
                Files.writeString(store.directory.resolve("saved"), store.model.document()),
                store.file,
                StandardCopyOption.ATOMIC_MOVE);
        Thread.sleep(2);
    }

    static ObjectNode fresh(Dice dice) {
        return Model.record(dice.collection(), dice.key()).put("n", dice.number());
    }

    private static void add(ModelledStore store, Dice dice, Records<JsonNode> real) {
        ObjectNode value = editable(store, dice);
        int sum = value.path("n").asInt(0) + dice.number();
        assertThat(real.increment(dice.key(), "/n", dice.number()).intValue()).isEqualTo(sum);
        set(store, dice, value.put("n", sum), store.real().snapshot().seq());
    }

    /** Returns a copy of the record, or what a merge starts from if there is none. */
    private static ObjectNode editable(ModelledStore store, Dice dice) {
        Versioned<JsonNode> old = store.model.records(dice.collection()).get(dice.key());
        ObjectNode empty = Stores.JACKSON.createObjectNode();
        return old != null
                ? (ObjectNode) old.value().deepCopy()
                : dice.collection().equals("rows") ? empty.put("id", dice.key()) : empty;
    }

    private static void set(ModelledStore store, Dice dice, JsonNode value, long seq) {
        store.model.set(dice.collection(), dice.key(), value, seq);
    }
}
