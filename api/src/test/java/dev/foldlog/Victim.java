package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * The child of the kill test: {@code FILE ROLE NAME LEDGER}. It works until it is killed, and notes each
 * acknowledgement.
 */
final class Victim {
    enum Role {
        WRITER,
        STREAMER,
        CARELESS_WRITER,
        READER,
        COMPACTOR,
        CUSTODIAN
    }

    private Victim() {}

    public static void main(String[] arguments) throws Exception {
        Path file = Path.of(arguments[0]);
        Role role = Role.valueOf(arguments[1]);
        Random random = new Random(arguments[2].hashCode());
        StoreOptions options = Stores.QUIET.segmentBytes(256 << 10).timeout(Duration.ofMinutes(2));
        try (OutputStream ledger = new FileOutputStream(arguments[3], true);
                Store store = role == Role.READER
                        ? Store.openReadOnly(file, options)
                        : Store.open(file, role == Role.CARELESS_WRITER ? options.noSync() : options)) {
            Set<String> seen = Set.of();
            for (int round = 0; ; round++) {
                String name = arguments[2] + "." + round;
                switch (role) {
                    case WRITER, CARELESS_WRITER -> {
                        Pairs.write(store, name, random.nextInt(200) == 0 ? 150_000 : random.nextInt(50));
                        ledger.write(("pair " + name + "\n").getBytes(UTF_8));
                    }
                    case STREAMER -> stream(store, name, ledger);
                    case READER -> seen = readOn(store, file, seen);
                    case COMPACTOR -> {
                        store.compact();
                        store.archive();
                    }
                    case CUSTODIAN -> {
                        if (round == 0) {
                            System.out.println("working");
                        }
                        store.collection("", byte[].class).put("secret-" + name + ".", Stores.json("1"));
                        store.erase("", "secret-" + name + ".");
                        ledger.write(("erased secret-" + name + ".\n").getBytes(UTF_8));
                        store.prune(store.snapshot().seq() - random.nextInt(20), false);
                    }
                }
                if (round == 0 && role != Role.CUSTODIAN) {
                    System.out.println("working");
                }
            }
        }
    }

    private static void stream(Store store, String name, OutputStream ledger) throws IOException {
        Records<byte[]> singles = store.collection("singles", byte[].class);
        List<CompletableFuture<Long>> seqs = IntStream.range(0, 5)
                .mapToObj(i -> singles.putAsync(name + "." + i, Stores.json("1")))
                .toList();
        for (int i = 0; i < seqs.size(); i++) {
            ledger.write(("single " + name + "." + i + " " + seqs.get(i).join() + "\n").getBytes(UTF_8));
        }
    }

    private static Set<String> readOn(Store store, Path file, Set<String> seenBefore) throws IOException {
        Set<String> inFile = Pairs.read(file);
        Set<String> seen = Pairs.read(store.snapshot());
        if (!seen.containsAll(seenBefore) || !seen.containsAll(inFile)) {
            throw new AssertionError("a transaction that was read has gone");
        }
        return seen;
    }
}
