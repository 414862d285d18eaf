package dev.foldlog.bench.work;

import dev.foldlog.bench.engine.Engine;
import dev.foldlog.bench.engine.Kind;
import dev.foldlog.bench.engine.Mails;
import java.util.ArrayList;
import java.util.List;

/** Writes of new records from one process. */
public final class Writes {
    private Writes() {}

    public static List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        rows.add(Row.ofEngines(
                        "threads",
                        "16 threads, one durable write at a time",
                        "writes",
                        kind -> blocking(kind, 16, true, Mails.USUAL_BYTES))
                .against(Kind.SQLITE, 0)
                .against(Kind.ROCKSDB, 2.5)
                .against(Kind.REWRITE, 0));
        rows.add(Row.ofEngines(
                        "single",
                        "1 writer, one durable write at a time",
                        "writes",
                        kind -> blocking(kind, 1, true, Mails.USUAL_BYTES))
                .against(Kind.SQLITE, 0)
                .against(Kind.ROCKSDB, 0)
                .against(Kind.REWRITE, 0)
                .against(Kind.BARE_FILE, 0.9));
        rows.add(Row.ofEngines(
                        "no-sync",
                        "No-sync, one blocking call at a time",
                        "writes",
                        kind -> blocking(kind, 1, false, Mails.USUAL_BYTES))
                .against(Kind.SQLITE, 0)
                .against(Kind.ROCKSDB, 2));
        for (int bytes : new int[] {50, 4 << 10, 100 << 10}) {
            String size = bytes < 1024 ? bytes + " B" : (bytes >> 10) + " KiB";
            rows.add(Row.ofEngines(
                            "sizes",
                            "16 threads, " + size + " records",
                            "writes",
                            kind -> blocking(kind, 16, true, bytes))
                    .against(Kind.ROCKSDB, 2));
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
}
