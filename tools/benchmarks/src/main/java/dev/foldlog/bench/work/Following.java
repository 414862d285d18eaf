package dev.foldlog.bench.work;

import dev.foldlog.HistoryQuery;
import dev.foldlog.Store;
import dev.foldlog.bench.engine.FoldlogEngine;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.testing.ChildJvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** How soon a follower in another process sees a commit, counted from before the write, and what its waiting costs. */
public final class Following {
    private Following() {}

    public static List<Row> rows() {
        return List.of(
                Row.of("follow", "A follower sees a commit, steady traffic (target 2 ms)", Row.TIME, latency(1500, 2)),
                Row.of("follow", "A follower sees a commit, after idling (target 20 ms)", Row.TIME, latency(5, 1000)));
    }

    /**
     * Prints each change's latency. It also waits in a claim on an empty queue, which keeps the process alive and adds
     * to the idle cost that is measured.
     */
    public static void main(String[] arguments) {
        try (Store store = Store.open(Path.of(arguments[0]))) {
            store.subscribe(
                    HistoryQuery.all().key("sent"),
                    change -> System.out.println(
                            System.nanoTime() - Long.parseLong(change.value().orElseThrow())));
            store.queue("jobs", byte[].class).claim(1, Duration.ofSeconds(30), Duration.ofHours(1));
        }
    }

    private static Row.Trial latency(int commits, int pauseMillis) {
        return (directory, length) -> {
            try (Store store = Store.open(FoldlogEngine.file(directory));
                    ChildJvm follower = Fixture.startChild("256m", Following.class, FoldlogEngine.file(directory))) {
                long[] latencies = new long[commits + 1];
                for (int i = 0; i <= commits; i++) {
                    store.collection("", byte[].class).put("sent", Mails.number(System.nanoTime()));
                    latencies[i] = Long.parseLong(follower.readLine());
                    Thread.sleep(pauseMillis + i % 7 * pauseMillis / 100);
                }
                long[] sorted = Arrays.stream(latencies).skip(1).sorted().toArray();
                Row.Sample median = Row.Sample.taking(sorted[commits / 2]);
                return pauseMillis < 1000
                        ? median
                        : median.saying(String.format(
                                Locale.ROOT,
                                "worst %.1f ms; an idle follower and a waiting claim together use %.1f %% of a core",
                                sorted[commits - 1] / 1e6,
                                idlePercent(follower)));
            }
        };
    }

    private static double idlePercent(ChildJvm child) throws InterruptedException {
        Thread.sleep(2000);
        Duration before = cpuTime(child);
        Thread.sleep(5000);
        return cpuTime(child).minus(before).toMillis() / 50.0;
    }

    private static Duration cpuTime(ChildJvm child) {
        return child.process().info().totalCpuDuration().orElseThrow();
    }
}
