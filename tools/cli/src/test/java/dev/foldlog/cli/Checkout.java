package dev.foldlog.cli;

import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.Corpus;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A fresh copy of the checkout, for the tests of the launcher. It is built by its first command, once for all tests.
 */
final class Checkout {
    static final Path ROOT = Corpus.checkout().resolve("tools/cli/target/fresh checkout");
    static final Path LAUNCHER = ROOT.resolve("foldlog");
    private static List<Run> firstRuns;

    private Checkout() {}

    /** Copies the sources, starts ten commands on them at once, and returns how those went. */
    static synchronized List<Run> build() throws Exception {
        if (firstRuns == null) {
            Programs.require("mvn");
            Disk.deleteTree(ROOT);
            copy(Corpus.checkout(), ROOT);
            List<CompletableFuture<Run>> runs = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
                runs.add(start(ROOT, "./foldlog increment first.json n ''"));
            }
            firstRuns = runs.stream().map(CompletableFuture::join).toList();
        }
        return firstRuns;
    }

    /** Runs a shell script with the launcher on its path. */
    static Run shell(Path directory, String script) throws Exception {
        build();
        return start(directory, script).get(4, TimeUnit.MINUTES);
    }

    private static CompletableFuture<Run> start(Path directory, String script) throws IOException {
        Path out = Files.createTempFile(ROOT.getParent(), "run", ".out");
        Path err = Files.createTempFile(ROOT.getParent(), "run", ".err");
        // From a file, so that the script's text does not pass through this JVM's locale.
        Path source = Files.writeString(Files.createTempFile(ROOT.getParent(), "run", ".sh"), script);
        ProcessBuilder shell = new ProcessBuilder("sh", "-e", source.toString())
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        shell.environment().merge("PATH", ROOT.toString(), (path, root) -> root + ":" + path);
        shell.environment().put("XDG_CACHE_HOME", ROOT.resolve(".build/cache").toString());
        Process process = shell.start();
        process.getOutputStream().close();
        return process.onExit().thenApply(ended -> {
            try {
                return new Run(ended.exitValue(), Files.readString(out), Files.readString(err));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static void copy(Path from, Path to) throws IOException {
        if (!Set.of("target", ".git", ".build").contains(from.getFileName().toString())) {
            Files.copy(from, to);
            for (Path child : Files.isDirectory(from) ? Disk.list(from) : List.<Path>of()) {
                copy(child, to.resolve(child.getFileName()));
            }
        }
    }
}
