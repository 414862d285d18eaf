package dev.foldlog.bench.work;

import dev.foldlog.Claimed;
import dev.foldlog.HistoryQuery;
import dev.foldlog.Job;
import dev.foldlog.RecordView;
import dev.foldlog.Records;
import dev.foldlog.Store;
import dev.foldlog.WorkQueue;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Repeats each call of the Java API in a warm JVM. A call that does the same work as a command is left to
 * {@link CommandSurvey}.
 */
final class CallSurvey {
    private static final long NANOS_EACH = 300_000_000;

    private final Map<String, Double> millis = new LinkedHashMap<>();
    private final Random random = new Random(1);
    private final int records;

    private CallSurvey(int records) {
        this.records = records;
    }

    /** Returns the mean milliseconds of each call. */
    static Map<String, Double> time(Path directory, int records) throws IOException {
        Path file = Orders.json(directory.resolve("orders.json"), records);
        Store.open(file).close();
        CallSurvey survey = new CallSurvey(records);
        survey.time("`openReadOnly`, `get` and `close`", key -> {
            try (Store reader = Store.openReadOnly(file)) {
                read(reader.collection("orders", JsonNode.class), key);
            }
        });
        try (Store store = Store.open(file)) {
            long adopted = store.snapshot().seq();
            survey.writes(store, store.collection("orders", ObjectNode.class));
            survey.reads(store, store.collection("orders", ObjectNode.class), adopted);
            survey.queue(store.queue("orders", ObjectNode.class));
        }
        return survey.millis;
    }

    private void writes(Store store, Records<ObjectNode> orders) {
        time("`get` and `put`", key -> orders.put(key, orders.get(key).orElseThrow()));
        time("`update`", key -> orders.update(key, order -> order.put("seen", random.nextInt())));
        time("`merge`", key -> orders.merge(key, Map.of("paid", true)));
        time("`patch`", key -> orders.patch(key, List.of(Map.of("op", "add", "path", "/note", "value", key))));
        time("`increment`", key -> orders.increment(key, "/views", 1));
        time(
                "`putIfAbsent` and `deleteIfVersion`",
                key -> orders.deleteIfVersion("-1", orders.putIfAbsent("-1", JsonNodeFactory.instance.objectNode())));
        time(
                "`transact`",
                key -> store.transact(transaction ->
                        transaction.collection("orders", JsonNode.class).increment(key, "/views", 1)));
        time("`beginJob` and `flush`", key -> {
            Job job = store.beginJob();
            job.collection("orders", JsonNode.class).increment(key, "/views", 1);
            job.flush();
        });
    }

    private void reads(Store store, Records<ObjectNode> orders, long adopted) {
        time("`get`", key -> read(orders, key));
        time("`size`", key -> Row.check(orders.size(), records));
        time("`list`", key -> Row.check(orders.list().size(), records));
        time("`at` and `get`", key -> read(store.at(adopted + 1).collection("orders", JsonNode.class), key));
        time("`history` of one key", key -> store.history(HistoryQuery.all().key(key), change -> {}));
        time(
                "`diff` of the last write",
                key -> store.diff(store.snapshot().seq() - 1, store.snapshot().seq()));
        time("`status`", key -> store.status());
        time("`anchor`", key -> store.anchor());
    }

    private void queue(WorkQueue<ObjectNode> queue) {
        time("`claim`, `ack` and `enqueue`", key -> {
            Claimed<ObjectNode> item = queue.claim().orElseThrow();
            queue.ack(item.receipt());
            queue.enqueue(item.value());
        });
        time("a queue's `status`", key -> Row.check(queue.status().ready(), records));
    }

    private static void read(RecordView<? extends JsonNode> orders, String key) {
        Row.check(orders.get(key).orElseThrow().get("id").asLong(), Long.parseLong(key));
    }

    private void time(String label, Consumer<String> call) {
        long start = System.nanoTime();
        long count = 0;
        for (; System.nanoTime() - start < NANOS_EACH; count++) {
            call.accept(Integer.toString(random.nextInt(records)));
        }
        millis.put(label, (System.nanoTime() - start) / 1e6 / count);
    }
}
