package dev.foldlog.bench.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.Records;
import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import dev.foldlog.bench.engine.Engine;
import dev.foldlog.bench.engine.FoldlogEngine;
import dev.foldlog.bench.engine.Kind;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** Stores of a million records and more. */
public final class LargeStores {
    private static final int MILLION = 1_000_000;

    private LargeStores() {}

    public static List<Row> rows() {
        return List.of(
                Row.ofEngines("reads", "Point reads, current across processes", "reads", PointReads::of)
                        .against(Kind.SQLITE, 0)
                        .against(Kind.ROCKSDB_FOR_READS, 2),
                Row.of("publish", "Publishing 1,000,000 records", "records", LargeStores::publish)
                        .against("Jackson tree", 3, LargeStores::rewrite),
                Row.of(
                                "edit",
                                "Taking in a one-field edit of 500,000 records",
                                Row.TIME,
                                (directory, length) -> editOrPublish(directory, true))
                        .against("publishing them", 0.5, (directory, length) -> editOrPublish(directory, false)),
                Row.of("scale", "A durable write among 10,000,000 records, 512 MB heap", Row.TIME, among(10 * MILLION))
                        .against("among 10,000", 1 / 1.5, among(10_000)));
    }

    private static Row.Sample publish(Path directory, Duration length) throws Exception {
        Path file = Fixture.file(directory, MILLION);
        try (Store store = Store.open(file, StoreOptions.defaults().noPublish())) {
            long seq = store.collection("", byte[].class).put("k", Mails.number(1));
            long start = System.nanoTime();
            Row.check(store.publish(), seq);
            return Row.Sample.since(start, MILLION);
        }
    }

    /**
     * Times taking in an edit of one field, or else a plain publish. The edited record was written through the log, so
     * taking in the edit has to search that record's history.
     */
    private static Row.Sample editOrPublish(Path directory, boolean edit) throws Exception {
        Path file = Fixture.file(directory, MILLION / 2);
        String mark = "a change at " + System.nanoTime();
        try (Store store = Store.open(file, StoreOptions.defaults().noPublish())) {
            Records<byte[]> mails = store.collection("", byte[].class);
            String key = Mails.key(0, MILLION / 4);
            store.publish();
            if (edit) {
                String text = Files.readString(file);
                int record = text.indexOf('{', text.indexOf('"' + key + '"')) + 1;
                int value = text.indexOf('"', text.indexOf(':', record)) + 1;
                Path saved = Files.writeString(
                        directory.resolve("saved"),
                        text.substring(0, value) + mark + text.substring(text.indexOf('"', value)));
                Programs.succeeds("sync");
                Files.move(saved, file, StandardCopyOption.ATOMIC_MOVE);
            } else {
                mails.put(key, mails.get(key).orElseThrow());
                Programs.succeeds("sync");
            }
            long start = System.nanoTime();
            store.publish();
            Row.Sample sample = Row.Sample.since(start, 1);
            Row.check(new String(mails.get(key).orElseThrow(), UTF_8).contains(mark) ? 1 : 0, edit ? 1 : 0);
            return sample;
        }
    }

    private static Row.Sample rewrite(Path directory, Duration length) throws Exception {
        Files.copy(Fixture.file(directory, MILLION), FoldlogEngine.file(directory));
        Programs.succeeds("sync");
        try (Engine engine = Kind.REWRITE.open(directory, true)) {
            long start = System.nanoTime();
            engine.session().put("k", Mails.number(1));
            return Row.Sample.since(start, MILLION);
        }
    }

    private static Row.Trial among(int records) {
        return (directory, length) -> {
            Path store = Fixture.get(
                    directory, "scale-" + records, empty -> Fixture.inChild("512m", LargeStores.class, empty, records));
            return new Row.Sample(
                    Double.parseDouble(Fixture.inChild("512m", LargeStores.class, store, records, length)));
        };
    }

    /**
     * Fills and compacts a store; or, given a length of time, reads and rewrites random records and prints their rate.
     */
    public static void main(String[] arguments) throws Exception {
        int records = Integer.parseInt(arguments[1]);
        Path directory = Path.of(arguments[0]);
        if (arguments.length == 2) {
            Fixture.fill(Kind.FOLDLOG, directory, records);
            try (Store store = Store.open(FoldlogEngine.file(directory))) {
                store.compact();
                Row.check(store.collection("", byte[].class).size(), records);
            }
            return;
        }
        try (Store store = Store.open(FoldlogEngine.file(directory))) {
            Records<byte[]> mails = store.collection("", byte[].class);
            SplittableRandom random = new SplittableRandom();
            Row.Sample sample = Row.Sample.taking(1);
            for (int turn = 0; turn < 2; turn++) {
                long start = System.nanoTime();
                long count = 0;
                for (long end = start + Duration.parse(arguments[2]).toNanos(); System.nanoTime() < end; count++) {
                    String key = Mails.key(0, random.nextInt(records));
                    mails.put(key, mails.get(key).orElseThrow());
                }
                sample = Row.Sample.since(start, count);
            }
            System.out.println(sample.rate());
        }
    }
}
