package dev.foldlog;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the classes that child JVMs need. */
final class ChildRehearsal {
    private ChildRehearsal() {}

    public static void main(String[] arguments) throws IOException {
        Path directory = Files.createTempDirectory("foldlog-rehearsal");
        try (Store store = Store.open(directory.resolve("db.json"))) {
            store.collection("", Integer.class).update("n", 0, n -> n + 1);
            store.compact();
        }
        Disk.deleteTree(directory);
    }
}
