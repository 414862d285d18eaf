package dev.foldlog.bench.work;

import dev.foldlog.bench.engine.Engine;
import dev.foldlog.bench.engine.FoldlogEngine;
import dev.foldlog.bench.engine.Kind;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Starts the command line as users do, and measures its cold starts. */
public final class Interfaces {
    static final String LAUNCHER = Path.of("foldlog").toAbsolutePath().toString();
    private static final int STARTS = 5;

    private Interfaces() {}

    public static List<Row> rows() {
        List<Row> rows = new ArrayList<>();

        for (int records : new int[] {10, 1_000_000}) {
            String size = String.format(Locale.ROOT, "%,d records", records);
            rows.add(Row.of("cold", "Cold `get`, " + size, Row.TIME, cold(records, "get", Mails.key(0, 7)))
                    .against("empty JVM", 1 / 4.0, Interfaces::emptyJvm));
            Row.Trial put = cold(records, "put", "k", "1", "--no-publish");
            rows.add(Row.of("cold", "Cold `put --no-publish`, " + size, Row.TIME, put)
                    .against("empty JVM", 1 / 7.0, Interfaces::emptyJvm));
        }
        return rows;
    }

    /** What the empty JVM runs. */
    public static final class Nothing {
        private Nothing() {}

        public static void main(String[] arguments) {}
    }

    private static Row.Sample emptyJvm(Path directory, Duration length) throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        String classes = "tools/benchmarks/target/classes";
        return starts(java, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", classes, Nothing.class.getName());
    }

    private static Row.Trial cold(int records, String command, String... arguments) {
        return (directory, length) -> {
            Stream<Object> start = Stream.of(installed(), command, Fixture.file(directory, records));
            return starts(Stream.concat(start, Stream.of(arguments)).toArray());
        };
    }

    /** Returns the launcher as it is installed, which does not look for changed sources. */
    static Path installed() throws IOException {
        Programs.output(LAUNCHER, "--version");
        return Path.of(".build", Files.readString(Path.of(".build/current")).strip(), "bin", "foldlog")
                .toAbsolutePath();
    }

    private static Row.Sample starts(Object... command) throws IOException {
        long start = System.nanoTime();
        for (int i = 0; i < STARTS; i++) {
            Programs.output(command);
        }
        return Row.Sample.since(start, STARTS);
    }

    static ProcessBuilder command(String name, Path directory) throws IOException {
        return new ProcessBuilder(
                installed().toString(), name, FoldlogEngine.file(directory).toString());
    }

    static void checkCount(Path directory, long written) throws Exception {
        try (Engine engine = Kind.FOLDLOG.open(directory, true)) {
            Row.check(engine.count(), written);
        }
    }
}
