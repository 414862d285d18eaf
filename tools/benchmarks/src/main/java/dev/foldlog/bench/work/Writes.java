package dev.foldlog.bench.work;

import dev.foldlog.bench.engine.Engine;
import dev.foldlog.bench.engine.Kind;
import dev.foldlog.bench.engine.Mails;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes of new records from one process. */
public final class Writes {
    private Writes() {}

    public static List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        rows.add(Row.of(
                "threads",
                "16 threads, one durable write at a time",
                "writes",
                Map.of(Kind.ROCKSDB, 2.0, Kind.SQLITE, 0.0, Kind.REWRITE, 0.0),
                kind -> blocking(kind, 16, true, Mails.USUAL_BYTES)));
        rows.add(Row.of(
                "single",
                "1 writer, one durable write at a time",
                "writes",
                Map.of(Kind.BARE_FILE, 0.9, Kind.SQLITE, 0.0, Kind.ROCKSDB, 0.0, Kind.REWRITE, 0.0),
                kind -> blocking(kind, 1, true, Mails.USUAL_BYTES)));
        rows.add(Row.of(
                "streamed",
                "Streamed durable writes, Java",
                "writes",
                Map.of(Kind.ROCKSDB, 2.0, Kind.CHRONICLE, 1.0, Kind.SQLITE, 3.0, Kind.REWRITE, 0.0),
                kind -> streamed(kind, Mails.USUAL_BYTES)));
        rows.add(Row.of(
                "no-sync",
                "No-sync, one blocking call at a time",
                "writes",
                Map.of(Kind.ROCKSDB, 2.0, Kind.SQLITE, 0.0),
                kind -> blocking(kind, 1, false, Mails.USUAL_BYTES)));
        for (int bytes : new int[] {50, 4 << 10, 100 << 10}) {
            String size = bytes < 1024 ? bytes + " B" : (bytes >> 10) + " KiB";
            rows.add(Row.of(
                    "sizes",
                    "16 threads, " + size + " records",
                    "writes",
                    Map.of(Kind.ROCKSDB, 2.0),
                    kind -> blocking(kind, 16, true, bytes)));
            rows.add(Row.of(
                    "sizes",
                    "Streamed, " + size + " records",
                    "writes",
                    Map.of(Kind.ROCKSDB, 2.0),
                    kind -> streamed(kind, bytes)));
        }
        return rows;
    }

    static Row.Trial blocking(Kind kind, int threads, boolean durable, int bytes) {
        return (directory, length) -> {
            Mails mails = new Mails(bytes);
            try (Engine engine = kind.open(directory, durable)) {
                long start = System.nanoTime();
                long written = Parallel.sum(threads, thread -> {
                    Engine.Session session = engine.session();
                    long count = 0;
                    for (long end = start + length.toNanos(); System.nanoTime() < end; count++) {
                        session.put(Mails.key(thread, count), mails.get(count));
                    }
                    return count;
                });
                Row.Sample sample = Row.Sample.since(start, written);
                Row.check(engine.count(), written);
                return sample;
            }
        };
    }

    static Row.Trial streamed(Kind kind, int bytes) {
        return (directory, length) -> {
            Mails mails = new Mails(bytes);
            try (Engine engine = kind.open(directory, true)) {
                Engine.Session session = engine.session();
                long start = System.nanoTime();
                long count = 0;
                for (long end = start + length.toNanos();
                        count % Engine.BATCH != 0 || System.nanoTime() < end;
                        count++) {
                    session.stream(Mails.key(0, count), mails.get(count));
                }
                session.flush();
                Row.Sample sample = Row.Sample.since(start, count);
                Row.check(engine.count(), count);
                return sample;
            }
        };
    }
}
