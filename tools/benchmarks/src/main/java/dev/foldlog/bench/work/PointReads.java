package dev.foldlog.bench.work;

import dev.foldlog.bench.engine.Engine;
import dev.foldlog.bench.engine.Kind;
import dev.foldlog.bench.engine.Mails;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Random reads of one record among a million, under JMH. On each read foldlog checks the log's head, so it would see
 * other processes' writes.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class PointReads {
    static final int RECORDS = 1_000_000;

    @Param("FOLDLOG")
    public Kind kind;

    @Param("")
    public String directory;

    private final SplittableRandom random = new SplittableRandom(1);
    private Engine engine;
    private Engine.Session session;

    static Row.Trial of(Kind kind) {
        return (arena, length) -> {
            TimeValue time = TimeValue.milliseconds(Math.min(3000, length.toMillis()));
            Options options = new OptionsBuilder()
                    .include(PointReads.class.getName())
                    .param("kind", kind.name())
                    .param("directory", Fixture.records(arena, kind, RECORDS).toString())
                    .forks(1)
                    .warmupIterations(1)
                    .warmupTime(time)
                    .measurementIterations(1)
                    .measurementTime(time)
                    .verbosity(VerboseMode.SILENT)
                    .shouldFailOnError(true)
                    .build();
            return new Row.Sample(
                    new Runner(options).runSingle().getPrimaryResult().getScore());
        };
    }

    @Setup
    public void open() throws Exception {
        engine = kind.open(Path.of(directory), true);
        session = engine.session();
    }

    @Benchmark
    public byte[] get() throws Exception {
        byte[] value = session.get(Mails.key(0, random.nextInt(RECORDS)));
        Row.check(value.length, Mails.USUAL_BYTES);
        return value;
    }

    @TearDown
    public void close() throws Exception {
        engine.close();
    }
}
