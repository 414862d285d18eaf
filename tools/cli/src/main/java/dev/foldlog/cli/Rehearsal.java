package dev.foldlog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.log.disk.Disk;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the common commands once, so that the launcher can archive the classes that they load. */
final class Rehearsal {
    private Rehearsal() {}

    static void run() throws IOException {
        Path directory = Files.createTempDirectory("foldlog-rehearsal-");
        String file = Files.writeString(
                        directory.resolve("db.json"), "{\n  \"v\": 1,\n  \"items\": [{\"id\": \"a\"}]\n}\n")
                .toString();
        byte[] requests = ("{\"op\":\"put\",\"key\":\"big\",\"value\":\"" + "x".repeat(300_000)
                        + "\"}\n{\"op\":\"get\",\"key\":\"v\"}\n")
                .getBytes(UTF_8);
        try {
            for (String line : List.of(
                    "put -c items b {}",
                    "pipe",
                    "merge -c items a {\"n\":1}",
                    "increment -c items a /n",
                    "patch -c items a []",
                    "get -c items a",
                    "get -c items a --at 2",
                    "list -c items --where n=2",
                    "delete -c items b",
                    "export",
                    "log",
                    "status",
                    "compact",
                    "verify")) {
                List<String> words = new ArrayList<>(List.of(line.split(" ", -1)));
                words.add(1, file);
                InputStream in = new ByteArrayInputStream(requests);
                Main.run(
                        new Terminal(in, OutputStream.nullOutputStream(), System.err, ""),
                        words.toArray(String[]::new));
            }
        } finally {
            Disk.deleteTree(directory);
        }
    }
}
