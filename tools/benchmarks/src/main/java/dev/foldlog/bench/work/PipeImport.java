package dev.foldlog.bench.work;

import dev.foldlog.bench.engine.Mails;
import dev.foldlog.internal.base.bytes.ByteSink;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** One process loads 600,000 request lines over 100,000 keys from a file, timed from its start to its end. */
public final class PipeImport {
    private static final int LINES = 600_000;
    private static final int KEYS = 100_000;

    /** Loads the lines in one transaction, and takes them apart with SQLite's own JSON functions. */
    private static final String SCRIPT = """
            PRAGMA journal_mode=WAL;
            PRAGMA synchronous=FULL;
            PRAGMA cache_size=-262144;
            CREATE TABLE records (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
            CREATE TEMP VIEW lines (line) AS SELECT '';
            CREATE TEMP TRIGGER load INSTEAD OF INSERT ON lines BEGIN
              INSERT OR REPLACE INTO records VALUES (new.line ->> 'key', new.line -> 'value');
            END;
            .mode ascii
            .separator "\\037" "\\n"
            .import --schema temp '%s' lines
            SELECT count(*) FROM records;
            """;

    private PipeImport() {}

    public static List<Row> rows() {
        return List.of(Row.of("import", "`pipe` of 600,000 lines, whole process", Row.TIME, PipeImport::pipe)
                .against("`sqlite3` importing them", 2, PipeImport::sqlite));
    }

    private static Row.Sample pipe(Path directory, Duration length) throws Exception {
        Row.Sample sample = time(Interfaces.command("pipe", directory), lines(directory), directory);
        Interfaces.checkCount(directory, KEYS);
        return sample;
    }

    private static Row.Sample sqlite(Path directory, Duration length) throws Exception {
        Path script = Files.writeString(directory.resolve("import.sql"), SCRIPT.formatted(lines(directory)));
        ProcessBuilder sqlite = new ProcessBuilder(
                "sqlite3", "-bail", directory.resolve("store.db").toString());
        Row.Sample sample = time(sqlite, script, directory);
        Row.check(
                Long.parseLong(Files.readString(directory.resolve("out"))
                        .replace("wal", "")
                        .strip()),
                KEYS);
        return sample;
    }

    private static Row.Sample time(ProcessBuilder program, Path input, Path directory) throws Exception {
        program.redirectInput(input.toFile())
                .redirectOutput(directory.resolve("out").toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        long start = System.nanoTime();
        Row.check(program.start().waitFor(), 0);
        return Row.Sample.taking(System.nanoTime() - start);
    }

    private static Path lines(Path arena) throws Exception {
        Path fixture = Fixture.get(arena, "lines", directory -> {
            Mails mails = new Mails();
            Random random = new Random(1);
            try (OutputStream out = Files.newOutputStream(directory.resolve("lines"))) {
                ByteSink lines = new ByteSink(1 << 18);
                for (int i = 0; i < LINES; i++) {
                    String key = Mails.key(0, i < KEYS ? i * 7919L % KEYS : random.nextInt(KEYS));
                    lines.putAscii("{\"op\":\"put\",\"key\":\"" + key + "\",\"value\":")
                            .put(mails.get(i))
                            .putAscii("}\n")
                            .drainIfFull(out);
                }
                lines.drain(out);
            }
        });
        return fixture.resolve("lines");
    }
}
