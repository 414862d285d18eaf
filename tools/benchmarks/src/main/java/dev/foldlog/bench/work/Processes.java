package dev.foldlog.bench.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.bench.engine.Engine;
import dev.foldlog.bench.engine.Kind;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.testing.ChildJvm;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Eight processes on one store, each making one durable change at a time. */
public final class Processes {
    private static final int COUNT = 8;
    /**
     * The child processes of each engine. They are reused from turn to turn, so that they are warm, and they exit when
     * their input ends. They use only the quick JIT compiler, since eight optimising compilers would keep two cores
     * busy for minutes.
     */
    private static final Map<Kind, List<ChildJvm>> CREWS = new EnumMap<>(Kind.class);

    private enum Workload {
        PUT,
        SHARED_KEY,
        OWN_KEY
    }

    private Processes() {}

    public static List<Row> rows() {
        return List.of(
                Row.ofEngines(
                                "processes",
                                "8 processes, one durable write at a time",
                                "writes",
                                kind -> race(kind, Workload.PUT))
                        .against(Kind.SQLITE, 3)
                        .against(Kind.CHRONICLE, 2),
                Row.ofEngines(
                                "one-key",
                                "8 processes, read-modify-write on one key",
                                "updates",
                                kind -> race(kind, Workload.SHARED_KEY))
                        .against(Kind.SQLITE, 1),
                Row.ofEngines(
                                "own-keys",
                                "8 processes, read-modify-write on their own keys",
                                "updates",
                                kind -> race(kind, Workload.OWN_KEY))
                        .against(Kind.SQLITE, 2));
    }

    private static Row.Trial race(Kind kind, Workload change) {
        return (directory, length) -> {
            kind.open(directory, true).close();
            List<ChildJvm> crew = CREWS.computeIfAbsent(
                    kind,
                    absent -> IntStream.range(0, COUNT)
                            .mapToObj(i -> ChildJvm.start(Processes.class, kind, i))
                            .toList());
            crew.forEach(child -> child.send(change + " " + length + " " + directory));
            crew.forEach(ChildJvm::readLine);
            crew.forEach(child -> child.send("go"));
            List<long[]> results = crew.stream()
                    .map(child -> Arrays.stream(child.readLine().split(" ", -1))
                            .mapToLong(Long::parseLong)
                            .toArray())
                    .toList();
            crew.forEach(child -> child.send("close"));
            crew.forEach(ChildJvm::readLine);
            long[] latencies =
                    results.stream().flatMapToLong(Arrays::stream).sorted().toArray();
            try (Engine engine = kind.open(directory, true)) {
                long found = change == Workload.PUT ? engine.count() : 0;
                for (int i = 0; i < (change == Workload.PUT ? 0 : change == Workload.OWN_KEY ? COUNT : 1); i++) {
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

    /** One process. For each turn it prints the latency of each change. */
    public static void main(String[] arguments) throws Exception {
        Mails mails = new Mails();
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String order = orders.readLine(); order != null; order = orders.readLine()) {
            String[] words = order.split(" ", 3);
            try (Engine engine = Kind.valueOf(arguments[0]).open(Path.of(words[2]), true)) {
                Engine.Session session = engine.session();
                System.out.println("ready");
                orders.readLine();
                int id = Integer.parseInt(arguments[1]);
                LongStream latencies = run(session, Workload.valueOf(words[0]), id, mails, Duration.parse(words[1]));
                System.out.println(latencies.mapToObj(Long::toString).collect(Collectors.joining(" ")));
                orders.readLine();
            }
            System.out.println("closed");
        }
    }

    private static LongStream run(Engine.Session session, Workload change, int id, Mails mails, Duration length)
            throws Exception {
        LongStream.Builder latencies = LongStream.builder();
        long now = System.nanoTime();
        for (long count = 0, end = now + length.toNanos(); now < end; count++) {
            if (change == Workload.PUT) {
                session.put(Mails.key(id, count), mails.get(count));
            } else {
                session.bump("k" + (change == Workload.OWN_KEY ? id : 0));
            }
            long before = now;
            now = System.nanoTime();
            latencies.add(now - before);
        }
        return latencies.build();
    }
}
