package dev.foldlog.bench.work;

import dev.foldlog.HistoryQuery;
import dev.foldlog.Records;
import dev.foldlog.Snapshot;
import dev.foldlog.Store;
import dev.foldlog.bench.engine.FoldlogEngine;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.bench.engine.SqliteEngine;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.log.disk.Access;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.NewFile;
import dev.foldlog.protocol.Descriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Ten million events over 100,000 keys, each job in a fresh JVM with a 256 MB heap. */
public final class AuditWork {
    private static final int EVENTS = 10_000_000;
    private static final int KEYS = 100_000;

    private enum AuditTask {
        REBUILD,
        VERIFY,
        KEY_HISTORY,
        GET_AT,
        SQLITE_REPLAY
    }

    private AuditWork() {}

    public static List<Row> rows() {
        Row.Trial replay = once(AuditTask.REBUILD);
        return List.of(
                Row.of("audit", "Rebuild from 10,000,000 events", Row.TIME, AuditWork::rebuild)
                        .against("replay from SQLite", 6, timed(AuditTask.SQLITE_REPLAY)),
                Row.of("audit", "Verify them", Row.TIME, timed(AuditTask.VERIFY))
                        .against("replay from SQLite", 3, once(AuditTask.SQLITE_REPLAY)),
                Row.of("audit", "One key's history", Row.TIME, timed(AuditTask.KEY_HISTORY))
                        .against("a full replay", 10, replay),
                Row.of("audit", "`get --at` any point", Row.TIME, timed(AuditTask.GET_AT))
                        .against("a full replay", 10, replay));
    }

    private static Row.Sample rebuild(Path directory, Duration length) throws Exception {
        return timed(AuditTask.REBUILD)
                .run(directory, length)
                .saying(Files.readString(fixture(directory).resolve("size")));
    }

    private static Row.Trial timed(AuditTask job) {
        return (directory, length) -> Row.Sample.taking(Long.parseLong(
                Fixture.inChild("256m", AuditWork.class, job, fixture(directory), directory.resolve("out.json"))));
    }

    /**
     * Like {@link #timed}, but measures once and reuses the sample. It is for a slow baseline that another row measures
     * with all the repeats.
     */
    private static Row.Trial once(AuditTask job) {
        List<Row.Sample> taken = new ArrayList<>();
        return (directory, length) -> {
            if (taken.isEmpty()) {
                taken.add(timed(job).run(directory, length));
            }
            return taken.get(0);
        };
    }

    private static Path fixture(Path arena) throws Exception {
        return Fixture.get(arena, "audit", directory -> {
            Random random = new Random(1);
            try (Store store = Store.open(FoldlogEngine.file(directory));
                    Connection sqlite = SqliteEngine.connect(directory, false)) {
                SqliteEngine.execute(
                        sqlite,
                        "CREATE TABLE events (seq INTEGER PRIMARY KEY, time INTEGER, actor TEXT, key TEXT, value BLOB)");
                SqliteEngine.execute(sqlite, "PRAGMA journal_mode=OFF");
                sqlite.setAutoCommit(false);
                PreparedStatement insert = sqlite.prepareStatement(
                        "INSERT INTO events (time, actor, key, value) VALUES (1800000000000, 'root', ?, ?)");
                Records<byte[]> records = store.collection("", byte[].class);
                Mails mails = new Mails();
                CompletableFuture<Long> last = CompletableFuture.completedFuture(0L);
                for (int i = 0; i < EVENTS; i++) {
                    String key = Mails.key(0, i < KEYS ? i : random.nextInt(KEYS));
                    last = records.putAsync(key, mails.get(i));
                    insert.setString(1, key);
                    insert.setBytes(2, mails.get(i));
                    insert.executeUpdate();
                }
                sqlite.commit();
                Row.check(last.join(), EVENTS + 1);
                store.archive();
                LongSummaryStatistics lines = new LongSummaryStatistics();
                store.history(
                        HistoryQuery.all().to(KEYS),
                        change -> lines.accept(Descriptions.of(change).toBytes().length + 1));
                double share = store.status().archiveBytes() / (lines.getAverage() * EVENTS);
                String remark = String.format(Locale.ROOT, "archives are %.2f of the JSON Lines", share);
                Files.writeString(directory.resolve("size"), remark);
            }
        });
    }

    /** Does one job, and prints how long it took. */
    public static void main(String[] arguments) throws Exception {
        Path out = Path.of(arguments[2]);
        String key = Mails.key(0, new Random().nextInt(KEYS));
        long start = System.nanoTime();
        try (Store store = Store.openReadOnly(FoldlogEngine.file(Path.of(arguments[1])))) {
            switch (AuditTask.valueOf(arguments[0])) {
                case REBUILD -> store.rebuild(out);
                case VERIFY -> Row.check(store.verify().head(), EVENTS + 1);
                case KEY_HISTORY ->
                    store.history(
                            HistoryQuery.all().key(key),
                            change -> Row.check(change.value().orElseThrow().length(), Mails.USUAL_BYTES));
                case GET_AT -> {
                    Snapshot past = store.at(EVENTS / 2 + new Random().nextInt(EVENTS / 2));
                    byte[] value = past.collection("", byte[].class).get(key).orElseThrow();
                    Row.check(value.length, Mails.USUAL_BYTES);
                }
                case SQLITE_REPLAY -> replay(Path.of(arguments[1]), out);
            }
        }
        System.out.println(System.nanoTime() - start);
    }

    private static void replay(Path directory, Path out) throws SQLException, IOException {
        Map<String, byte[]> state = new LinkedHashMap<>();
        try (Connection sqlite = SqliteEngine.connect(directory, true);
                ResultSet events = sqlite.prepareStatement("SELECT key, value FROM events ORDER BY seq")
                        .executeQuery()) {
            while (events.next()) {
                state.put(events.getString(1), events.getBytes(2));
            }
        }
        ByteSink document = new ByteSink(KEYS * 250).put('{');
        state.forEach((name, value) -> JsonText.quote(name, document.putAscii(document.size() > 1 ? "," : ""))
                .put(':')
                .put(value));
        NewFile.write(new Disk(), out, Access.DEFAULT, document.put('}').finish());
        Row.check(state.size(), KEYS);
    }
}
