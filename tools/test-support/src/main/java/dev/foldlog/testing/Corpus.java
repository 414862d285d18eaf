package dev.foldlog.testing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Public test files, which live in {@code ../shared/corpus} beside the checkout. */
public final class Corpus {
    private Corpus() {}

    public static Path checkout() {
        return Path.of(requireNonNull(System.getProperty("foldlog.checkout"), "run the tests with Maven"));
    }

    public static Path path(String name) {
        Path path = checkout().resolveSibling("shared").resolve("corpus").resolve(name);
        Programs.require(Files.exists(path), path + " is missing");
        return path;
    }

    /** Returns the files of a folder that match a glob, by name. There is at least one. */
    public static List<Path> files(String folder, String glob) throws IOException {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(path(folder), glob)) {
            stream.forEach(files::add);
        }
        if (files.isEmpty()) {
            throw new AssertionError("nothing matches " + glob + " in " + folder);
        }
        Collections.sort(files);
        return files;
    }

    /** Returns a TDL file as JSON, the way that Tcl's own parser reads it. */
    public static String readWithTcl(Path file) throws IOException {
        return Programs.output("tclsh", requireTcl(), file);
    }

    /** Returns the script that reads TDL. */
    public static Path requireTcl() {
        Programs.require("tclsh");
        return path("tdl/tdl2json.tcl");
    }

    /** Returns a writable copy in {@code directory}. */
    public static Path copy(Path file, Path directory) throws IOException {
        return Files.write(directory.resolve(file.getFileName()), Files.readAllBytes(file));
    }
}
