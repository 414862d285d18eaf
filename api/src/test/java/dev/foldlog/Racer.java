package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** The child of the race tests: {@code FILE ROLE NAME COUNT [COLLECTION]}. */
final class Racer {
    static final int ACCOUNTS = 5;

    private Racer() {}

    /** Races two writers whose segments roll after a few writes. */
    static void putWhileRolling(Path file, int count, String collection) {
        List<String> tiny = List.of("-DsegmentBytes=" + Stores.TINY_SEGMENT_BYTES);
        ChildJvm.race(
                2, i -> ChildJvm.startUnder(List.of(), tiny, Racer.class, file, "put", "p" + i, count, collection));
    }

    public static void main(String[] arguments) throws IOException {
        String name = arguments[2];
        int count = Integer.parseInt(arguments[3]);
        ChildJvm.awaitStart();
        try (Store store = Store.open(
                Path.of(arguments[0]),
                StoreOptions.defaults().segmentBytes(Long.getLong("segmentBytes", LogOptions.SEGMENT_BYTES)))) {
            Records<byte[]> records = store.collection(arguments.length > 4 ? arguments[4] : "", byte[].class);
            Random random = new Random(name.hashCode());
            for (int i = 0; i < count; i++) {
                String key = name + "-" + i;
                switch (arguments[1]) {
                    case "put" -> records.put(key, ("{\"n\":" + i + "}").getBytes(UTF_8));
                    case "count" -> count(records);
                    case "transfer" ->
                        transfer(
                                store,
                                "a" + random.nextInt(ACCOUNTS),
                                "a" + random.nextInt(ACCOUNTS),
                                random.nextInt(50));
                    case "fill" -> fill(store, key);
                    default -> throw new IllegalArgumentException(arguments[1]);
                }
            }
        }
    }

    private static void count(Records<byte[]> records) {
        while (true) {
            Optional<Versioned<byte[]>> counter = records.getVersioned("counter");
            long next = counter.map(found -> Long.parseLong(new String(found.value(), UTF_8)))
                            .orElse(0L)
                    + 1;
            try {
                records.putIfVersion(
                        "counter",
                        Long.toString(next).getBytes(UTF_8),
                        counter.map(Versioned::version).orElse(0L));
                return;
            } catch (ConflictException expected) {
                // Another process got in between, so read again.
            }
        }
    }

    private static void transfer(Store store, String from, String to, int amount) {
        store.transact(transaction -> {
            TransactionRecords<Integer> accounts = transaction.collection("", Integer.class);
            accounts.update(from, balance -> balance - amount);
            accounts.update(to, balance -> balance + amount);
        });
    }

    /** Inserts below ten records, and otherwise makes room, so that the race at the limit is run again and again. */
    private static void fill(Store store, String key) {
        store.transact(transaction -> {
            TransactionRecords<byte[]> seats = transaction.collection("seats", byte[].class);
            List<Versioned<byte[]>> taken = seats.list();
            if (taken.size() < 10) {
                seats.put(key, "{}".getBytes(UTF_8));
            } else {
                seats.delete(taken.get(0).key());
            }
        });
    }
}
