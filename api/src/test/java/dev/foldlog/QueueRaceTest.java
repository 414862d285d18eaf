package dev.foldlog;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Soak;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("soak")
class QueueRaceTest {
    private static final Duration LEASE = Duration.ofMillis(1500);

    @TempDir
    Path directory;

    /** With a count, a producer. Otherwise a consumer, which counts each item in the transaction of its ack. */
    public static void main(String[] arguments) {
        try (Store store = Store.open(Path.of(arguments[0]), Stores.QUIET)) {
            WorkQueue<byte[]> jobs = store.queue("jobs", byte[].class);
            if (arguments.length > 1) {
                IntStream.range(0, Integer.parseInt(arguments[1])).forEach(i -> jobs.enqueue(Stores.json("{}")));
                return;
            }
            System.out.println("ready");
            while (true) {
                for (Claimed<byte[]> item : jobs.claim(5, LEASE, Duration.ofSeconds(10))) {
                    try {
                        store.transact(transaction -> {
                            transaction.ack(item.receipt());
                            transaction.collection("results", byte[].class).increment(item.key(), "", 1);
                        });
                    } catch (ConflictException expected) {
                        // Another consumer has the item now.
                    }
                }
            }
        }
    }

    @Test
    void everyItemIsFinishedExactlyOnceWhileConsumersAreKilled() throws Exception {
        int count = Soak.rounds(1200, 100_000);
        Path file = directory.resolve("jobs.json");
        Random random = new Random(Soak.seed());
        List<ChildJvm> children = new ArrayList<>();
        int kills = 0;
        try (Store store = Store.open(file, Stores.QUIET)) {
            store.queue("jobs", byte[].class).setAttempts(100);
            IntStream.range(0, 4).forEach(i -> children.add(ChildJvm.start(QueueRaceTest.class, file)));
            IntStream.range(0, 4).forEach(i -> children.add(ChildJvm.start(QueueRaceTest.class, file, count / 4)));
            Records<Integer> results = store.collection("results", Integer.class);
            for (Patience patience = new Patience(Duration.ofMinutes(30));
                    results.size() < count && patience.pause();
                    kills++) {
                int victim = random.nextInt(4);
                children.get(victim).readLine();
                // Over the long soak, quicker kills would leave the processor to JVMs that are starting.
                Thread.sleep(200 + random.nextInt(Soak.rounds(600, 3600)));
                children.set(victim, ChildJvm.start(QueueRaceTest.class, file)).close();
            }
            children.subList(4, 8).forEach(ChildJvm::finish);
            assertThat(results.stream().map(Versioned::value).toList())
                    .hasSize(count)
                    .containsOnly(1);
            assertThat(store.collection("jobs", byte[].class).size()).isZero();
            System.out.println(
                    count + " items, " + kills + " kills, " + leasesThatPassedOn(store) + " leases passed on");
            store.verify();
        } finally {
            children.forEach(ChildJvm::close);
        }
    }

    private static int leasesThatPassedOn(Store store) {
        Map<String, Instant> leasedUntil = new HashMap<>();
        AtomicInteger passed = new AtomicInteger();
        store.history(HistoryQuery.all().withHidden(), change -> {
            if (change.op().equals("claim")
                    && change.collection().startsWith("$lane")
                    && change.value().isPresent()) {
                Instant end = leasedUntil.put(change.key(), change.time().plus(LEASE));
                assertThat(change.time()).isAfterOrEqualTo(requireNonNullElse(end, Instant.EPOCH));
                passed.addAndGet(end == null ? 0 : 1);
            }
        });
        assertThat(leasedUntil).isNotEmpty();
        return passed.get();
    }
}
