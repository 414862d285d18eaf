package dev.foldlog;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonValidator;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.writer.operation.Increment;
import dev.foldlog.internal.writer.operation.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The work of the crash tests. Transaction {@code NAME} puts {@code a-NAME} and {@code b-NAME}, and adds 1 to a count,
 * so that half of one shows, and so does one that was applied twice.
 */
final class Pairs {
    private Pairs() {}

    static void write(Store store, String name, int bytes) {
        store.transact(WriteOptions.none().requestId(name), transaction -> {
            TransactionRecords<byte[]> pairs = transaction.collection("pairs", byte[].class);
            pairs.put("a-" + name, Stores.json("'" + "x".repeat(bytes) + "'"));
            pairs.put("b-" + name, Stores.json("true"));
            transaction.collection("", byte[].class).merge("last", Stores.json("'" + name + "'"));
            transaction.apply(Increment.of(new Target(Pointer.ROOT, "count"), "", "1"), Pointer.ROOT, "count");
        });
    }

    /** Checks that each transaction is whole and counted once, and returns their names. */
    static Set<String> read(Snapshot snapshot) {
        return check(
                snapshot.collection("pairs", byte[].class).stream()
                        .map(Versioned::key)
                        .toList(),
                snapshot.collection("", byte[].class).get("count").map(Json::of).orElse(Json.number(0)));
    }

    static Set<String> read(Path file) throws IOException {
        Json document = Json.of(JsonValidator.record(file.toString(), Files.readAllBytes(file)));
        return check(
                requireNonNullElse(document.get("pairs"), Json.object())
                        .members()
                        .keySet(),
                requireNonNullElse(document.get("count"), Json.number(0)));
    }

    private static Set<String> check(Collection<String> keys, Json count) {
        Map<Boolean, Set<String>> halves = keys.stream()
                .collect(Collectors.partitioningBy(
                        key -> key.startsWith("a-"), Collectors.mapping(key -> key.substring(2), Collectors.toSet())));
        if (!halves.get(true).equals(halves.get(false))
                || count.longValue() != halves.get(true).size()) {
            throw new AssertionError("torn or doubled: " + halves.get(true).size() + " and "
                    + halves.get(false).size() + " halves, counted as " + count);
        }
        return halves.get(true);
    }
}
