package dev.foldlog.bench.work;

import dev.foldlog.bench.engine.Engine;
import dev.foldlog.bench.engine.FoldlogEngine;
import dev.foldlog.bench.engine.Kind;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Large inputs that several turns read. Each is made once, beside the turns' own directories. */
public final class Fixture {
    public static final String DIRECTORY = "fixtures";

    interface Maker {
        void make(Path directory) throws Exception;
    }

    private Fixture() {}

    static Path get(Path arena, String name, Maker maker) throws Exception {
        Path directory = arena.resolveSibling(DIRECTORY).resolve(name);
        if (!Files.exists(directory.resolve("made"))) {
            Disk.deleteTree(directory);
            maker.make(Files.createDirectories(directory));
            Files.createFile(directory.resolve("made"));
            Programs.succeeds("sync");
        }
        return directory;
    }

    /** Returns a closed store with mail-like records under the keys of writer 0. */
    static Path records(Path arena, Kind kind, int count) throws Exception {
        return get(arena, kind + "-" + count, directory -> fill(kind, directory, count));
    }

    /** Returns the file of foldlog's store among the {@link #records}. */
    static Path file(Path arena, int count) throws Exception {
        return FoldlogEngine.file(records(arena, Kind.FOLDLOG, count));
    }

    static void fill(Kind kind, Path directory, long count) throws Exception {
        try (Engine engine = kind.open(directory, true)) {
            Engine.Session session = engine.session();
            Mails mails = new Mails();
            for (long i = 0; i < count; i++) {
                session.stream(Mails.key(0, i), mails.get(i));
            }
            session.flush();
        }
    }

    /**
     * Runs a class in a JVM of its own, with the optimising JIT compiler on and a given heap, and returns what it
     * prints.
     */
    static String inChild(String heap, Class<?> main, Object... arguments) {
        try (ChildJvm child = startChild(heap, main, arguments)) {
            return child.finish();
        }
    }

    static ChildJvm startChild(String heap, Class<?> main, Object... arguments) {
        return ChildJvm.startUnder(List.of(), List.of("-XX:TieredStopAtLevel=4", "-Xmx" + heap), main, arguments);
    }
}
