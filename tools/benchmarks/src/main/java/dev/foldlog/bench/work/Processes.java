package dev.foldlog.bench.work;

import dev.foldlog.bench.engine.Engine;
import dev.foldlog.bench.engine.Kind;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.testing.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Eight processes on one store, each making one durable change at a time. */
public final class Processes {
    private static final int COUNT = 8;
    private static final Duration WARM_UP = Duration.ofSeconds(8);

    private enum Change {
        PUT,
        SHARED_KEY,
        OWN_KEY
    }

    private Processes() {}

    public static List<Row> rows() {
        return List.of(
                Row.of(
                        "processes",
                        "8 processes, one durable write at a time",
                        "writes",
                        Map.of(Kind.SQLITE, 2.0, Kind.CHRONICLE, 2.0),
                        kind -> race(kind, Change.PUT)),
                Row.of(
                        "one-key",
                        "8 processes, read-modify-write on one key",
                        "updates",
                        Map.of(Kind.SQLITE, 1.0),
                        kind -> race(kind, Change.SHARED_KEY)),
                Row.of(
                        "own-keys",
                        "8 processes, read-modify-write on their own keys",
                        "updates",
                        Map.of(Kind.SQLITE, 2.0),
                        kind -> race(kind, Change.OWN_KEY)));
    }

    private static Row.Work race(Kind kind, Change change) {
        return (directory, length) -> {
            Path warm = Files.createDirectory(directory.resolve("warm"));
            Path timed = Files.createDirectory(directory.resolve("timed"));
            kind.open(warm, true).close();
            kind.open(timed, true).close();
            List<long[]> results = ChildJvm.race(
                            COUNT,
                            i -> ChildJvm.startUnder(
                                    List.of(),
                                    List.of("-XX:TieredStopAtLevel=4", "-Xmx1g"),
                                    Processes.class,
                                    kind,
                                    change,
                                    warm,
                                    timed,
                                    i,
                                    length))
                    .stream()
                    .map(output -> output.lines().mapToLong(Long::parseLong).toArray())
                    .toList();
            long[] latencies =
                    results.stream().flatMapToLong(Arrays::stream).sorted().toArray();
            try (Engine engine = kind.open(timed, true)) {
                long found = change == Change.PUT ? engine.count() : 0;
                for (int i = 0; i < (change == Change.PUT ? 0 : change == Change.OWN_KEY ? COUNT : 1); i++) {
                    found += Mails.number(engine.session().get("k" + i));
                }
                Row.check(found, latencies.length);
            }
            long fewest =
                    results.stream().mapToLong(result -> result.length).min().orElseThrow();
            return new Row.Sample(
                    latencies.length * 1e9 / length.toNanos(),
                    String.format(
                            Locale.ROOT,
                            "p99.9 %.1f ms, slowest process %d %% of its share",
                            latencies[latencies.length * 999 / 1000] / 1e6,
                            100L * COUNT * fewest / latencies.length));
        };
    }

    /** One process. It warms up on another store, then prints the latency of each change. */
    public static void main(String[] arguments) throws Exception {
        Kind kind = Kind.valueOf(arguments[0]);
        Change change = Change.valueOf(arguments[1]);
        int id = Integer.parseInt(arguments[4]);
        Mails mails = new Mails(Mails.USUAL_BYTES);
        try (Engine warm = kind.open(Path.of(arguments[2]), true)) {
            run(warm.session(), change, id, mails, WARM_UP);
        }
        try (Engine engine = kind.open(Path.of(arguments[3]), true)) {
            Engine.Session session = engine.session();
            ChildJvm.awaitStart();
            System.out.print(run(session, change, id, mails, Duration.parse(arguments[5]))
                    .mapToObj(nanos -> nanos + "\n")
                    .collect(Collectors.joining()));
        }
    }

    private static LongStream run(Engine.Session session, Change change, int id, Mails mails, Duration length)
            throws Exception {
        LongStream.Builder latencies = LongStream.builder();
        long now = System.nanoTime();
        for (long count = 0, end = now + length.toNanos(); now < end; count++) {
            if (change == Change.PUT) {
                session.put(Mails.key(id, count), mails.get(count));
            } else {
                session.bump("k" + (change == Change.OWN_KEY ? id : 0));
            }
            long before = now;
            now = System.nanoTime();
            latencies.add(now - before);
        }
        return latencies.build();
    }
}
