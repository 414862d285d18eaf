package dev.foldlog.bench.work;

import dev.foldlog.bench.engine.Engine;
import dev.foldlog.bench.engine.FoldlogEngine;
import dev.foldlog.bench.engine.Kind;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.bench.engine.ScatteredKeys;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/**
 * Durable writes to scattered keys for as long as a turn lasts. Each turn is a new JVM with a 512 MB heap. Its time
 * includes closing the store, and for foldlog archiving all the log that is left.
 */
public final class Streams {
    /** A shorter stream ends before the work that it has put off is due. */
    private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("foldlog.streamSeconds", 30));

    /** How foldlog is given the records. The peers always take them in batches. */
    enum Calls {
        BATCHES,
        ONE_BY_ONE,
        TYPED
    }

    /** What the typed row writes. Its JSON is that of {@link Mails}. */
    public record Mail(String status, String to, String from, int attempts, long queuedAt, String subject) {}

    private Streams() {}

    public static List<Row> rows() {
        int usual = Mails.USUAL_BYTES;
        return List.of(
                row("stream", "1,000,000 keys", 1_000_000, usual, Calls.BATCHES)
                        .against(Kind.ROCKSDB, 2)
                        .against(Kind.SQLITE, 0),
                row("stream-few", "10,000 keys", 10_000, usual, Calls.BATCHES)
                        .against(Kind.ROCKSDB, 2)
                        .against(Kind.SQLITE, 0),
                row("stream-large", "10,000 keys of 4 KiB", 10_000, 4 << 10, Calls.BATCHES)
                        .against(Kind.ROCKSDB, 2),
                row("stream-single", "1,000,000 keys, a future for each write", 1_000_000, usual, Calls.ONE_BY_ONE),
                row("stream-typed", "1,000,000 keys, typed records", 1_000_000, usual, Calls.TYPED));
    }

    private static Row row(String name, String what, int keys, int bytes, Calls calls) {
        return Row.ofEngines(name, "Lasting stream, " + what, "writes", kind -> trial(kind, keys, bytes, calls))
                .inFreshProcesses();
    }

    static Row.Trial trial(Kind kind, int keys, int bytes, Calls calls) {
        return (directory, length) -> {
            String[] said = Fixture.inChild("512m", Streams.class, kind, directory, keys, bytes, calls, LENGTH)
                    .split(" ", 2);
            return new Row.Sample(Double.parseDouble(said[0]), said.length == 1 ? "" : said[1].strip());
        };
    }

    /** Runs one turn, and prints its rate and a remark. */
    public static void main(String[] arguments) throws Exception {
        Kind kind = Kind.valueOf(arguments[0]);
        Path directory = Path.of(arguments[1]);
        ScatteredKeys keys = new ScatteredKeys(Integer.parseInt(arguments[2]));
        Mails mails = new Mails(Integer.parseInt(arguments[3]));
        Calls calls = Calls.valueOf(arguments[4]);
        long nanos = Duration.parse(arguments[5]).toNanos();
        long start;
        long count = 0;
        long ageMillis = 0;
        String lastKey = "";
        try (Engine engine = kind.open(directory, true)) {
            Engine.Session session =
                    engine instanceof FoldlogEngine foldlog ? session(foldlog, calls, mails) : engine.session();
            start = System.nanoTime();
            while (System.nanoTime() - start < nanos) {
                for (int i = 0; i < Engine.BATCH; i++) {
                    lastKey = keys.next();
                    session.stream(lastKey, mails.get(count++));
                }
                ageMillis = Math.max(ageMillis, engine.fileAgeMillis());
            }
            session.flush();
            engine.finishUpkeep();
        }
        double rate = Row.Sample.since(start, count).rate();
        try (Engine engine = kind.open(directory, true)) {
            Row.check(engine.count(), keys.used());
            Row.check(Arrays.mismatch(engine.session().get(lastKey), mails.get(count - 1)), -1);
        }
        System.out.println(rate + " " + (ageMillis == 0 ? "" : "the file was at most " + ageMillis / 1000 + " s old"));
    }

    private static Engine.Session session(FoldlogEngine engine, Calls calls, Mails mails) {
        return switch (calls) {
            case BATCHES -> engine.session(byte[].class, json -> json);
            case ONE_BY_ONE -> engine.session();
            case TYPED -> {
                IdentityHashMap<byte[], Mail> typed = new IdentityHashMap<>();
                JsonMapper mapper = new JsonMapper();
                for (int i = 0; !typed.containsKey(mails.get(i)); i++) {
                    typed.put(mails.get(i), mapper.readValue(mails.get(i), Mail.class));
                }
                yield engine.session(Mail.class, typed::get);
            }
        };
    }
}
