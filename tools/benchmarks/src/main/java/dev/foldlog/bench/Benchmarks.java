package dev.foldlog.bench;

import dev.foldlog.bench.work.AuditWork;
import dev.foldlog.bench.work.Crowd;
import dev.foldlog.bench.work.Endurance;
import dev.foldlog.bench.work.Fixture;
import dev.foldlog.bench.work.Following;
import dev.foldlog.bench.work.HttpWrites;
import dev.foldlog.bench.work.Interfaces;
import dev.foldlog.bench.work.KafkaWrites;
import dev.foldlog.bench.work.LargeStores;
import dev.foldlog.bench.work.PipeImport;
import dev.foldlog.bench.work.Processes;
import dev.foldlog.bench.work.QueueWork;
import dev.foldlog.bench.work.Row;
import dev.foldlog.bench.work.Streams;
import dev.foldlog.bench.work.Survey;
import dev.foldlog.bench.work.Writes;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * Runs the rows one after another. Within a row the contenders take turns, after one unmeasured turn each to warm up.
 */
@CommandLine.Command(name = "tools/benchmarks/run", mixinStandardHelpOptions = true)
public final class Benchmarks implements Callable<Integer> {
    @CommandLine.Parameters(
            paramLabel = "ROW",
            description =
                    "The rows to run. The default is all. `survey` and `endurance` are tables of their own, and `chart` draws the one in docs.")
    List<String> names = new ArrayList<>();

    @CommandLine.Option(names = "--repeats", description = "Measured turns for each contender. The default is 3.")
    int repeats = 3;

    @CommandLine.Option(names = "--seconds", description = "The length of a timed turn. The default is 2.")
    double seconds = 2;

    @CommandLine.Option(names = "--dir", description = "Where the stores go. It must be on a real disk.")
    Path directory = Path.of("target");

    @CommandLine.Option(names = "--only-foldlog", description = "Leave out the peers, for profiling.")
    boolean onlyFoldlog;

    @CommandLine.Option(names = "--warm-up", description = "The length of the unmeasured turn. The default is 6.")
    double warmUp = 6;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmarks()).execute(arguments));
    }

    static List<Row> rows() {
        return Stream.of(
                        Processes.rows(),
                        Writes.rows(),
                        Streams.rows(),
                        PipeImport.rows(),
                        Interfaces.rows(),
                        Crowd.rows(),
                        HttpWrites.rows(),
                        LargeStores.rows(),
                        QueueWork.rows(),
                        Following.rows(),
                        AuditWork.rows(),
                        KafkaWrites.rows())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public Integer call() throws Exception {
        if (names.equals(List.of("chart"))) {
            Files.writeString(
                    Path.of("docs/benchmarks.svg"), Chart.svg(Files.readAllLines(Path.of("docs/benchmarks.md"))));
            return 0;
        }
        if (names.equals(List.of("survey")) || names.equals(List.of("endurance"))) {
            Path arena = newArena();
            (names.contains("survey") ? Survey.table(arena) : Endurance.table(arena)).forEach(System.out::println);
            Disk.deleteTree(arena);
            return 0;
        }
        List<String> known = rows().stream().map(Row::name).distinct().toList();
        if (!known.containsAll(names)) {
            System.err.println("the rows are " + String.join(", ", known));
            return 2;
        }
        System.out.println(Measured.HEADER);
        int failures = 0;
        for (Row row : rows()) {
            try {
                if (names.isEmpty() || names.contains(row.name())) {
                    measure(row).lines().forEach(System.out::println);
                }
            } catch (Exception | AssertionError e) {
                // One row's failure must not cost the rest of a long run.
                System.out.println("| " + row.title() + " | failed: " + e + " |");
                failures++;
            }
        }
        Disk.deleteTree(directory.resolve(Fixture.DIRECTORY));
        return Math.min(1, failures);
    }

    private Path newArena() throws IOException {
        return Files.createTempDirectory(Files.createDirectories(directory), "benchmark-")
                .toAbsolutePath();
    }

    private Measured measure(Row row) throws Exception {
        List<List<Row.Sample>> samples = Stream.<List<Row.Sample>>generate(ArrayList::new)
                .limit(onlyFoldlog ? 1 : row.contenders().size())
                .toList();
        for (int repeat = row.warmsUp() ? 0 : 1; repeat <= repeats; repeat++) {
            for (int i = 0; i < samples.size(); i++) {
                Path arena = newArena();
                try {
                    // What the last turn left unflushed, or uncollected, must not be charged to this one.
                    Programs.succeeds("sync");
                    System.gc();
                    Row.Contender contender = row.contenders().get(i);
                    Duration length = Duration.ofMillis((long) ((repeat == 0 ? warmUp : seconds) * 1000));
                    Row.Sample sample = contender.work().run(arena, length);
                    System.err.println(row.name() + " " + contender.label() + " " + Measured.figure(sample.rate()) + " "
                            + sample.remark());
                    if (repeat > 0) {
                        samples.get(i).add(sample);
                    }
                } finally {
                    Disk.deleteTree(arena);
                }
            }
        }
        return new Measured(row, samples);
    }
}
