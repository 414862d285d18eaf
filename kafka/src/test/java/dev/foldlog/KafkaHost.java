package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.ConflictException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;

/** One host of the race: {@code FILE NAME LEDGER}. It works until it is killed, and notes each acknowledgement. */
final class KafkaHost {
    private KafkaHost() {}

    public static void main(String[] arguments) throws IOException {
        try (OutputStream ledger = new FileOutputStream(arguments[2], true);
                Store store = Store.open(Path.of(arguments[0]), Stores.QUIET.timeout(Duration.ofSeconds(60)))) {
            WorkQueue<byte[]> jobs = store.queue("jobs", byte[].class);
            for (int round = 0; ; round++) {
                String name = arguments[1] + "." + round;
                store.collection("puts", byte[].class).put(name, Stores.json("1"));
                ledger.write(("puts " + name + "\n").getBytes(UTF_8));
                store.transact(transaction -> {
                    transaction.collection("counted", byte[].class).increment(name, "", 1);
                    transaction.collection("", byte[].class).increment("count", "", 1);
                });
                ledger.write(("counted " + name + "\n").getBytes(UTF_8));
                jobs.enqueue(name, Stores.json("{}"), Duration.ZERO);
                ledger.write(("jobs " + name + "\n").getBytes(UTF_8));
                for (Claimed<byte[]> job : jobs.claim(2, Duration.ofSeconds(2), Duration.ZERO)) {
                    finish(store, job);
                }
                if (round == 5) {
                    System.out.println("working");
                }
            }
        }
    }

    static void finish(Store store, Claimed<byte[]> job) {
        try {
            store.transact(transaction -> {
                transaction.ack(job.receipt());
                transaction.collection("done", byte[].class).increment(job.key(), "", 1);
            });
        } catch (ConflictException expected) {
            // Another host has the item now.
        }
    }
}
