package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** What users have been told so far, and so what must be there after any crash. */
final class Promised {
    final Set<String> acknowledged = new HashSet<>();
    final Set<String> published = new HashSet<>();

    /** Files that were said to be written or kept, by their path from the root. */
    final Map<String, byte[]> files = new HashMap<>();

    final Set<String> erased = new HashSet<>();
    long prunedSeq;
    boolean fileExists;
    boolean adopted;

    /** The transaction under way, which is repeated with its id after a crash. */
    int next;

    Promised copy() {
        Promised copy = new Promised();
        copy.acknowledged.addAll(acknowledged);
        copy.published.addAll(published);
        copy.files.putAll(files);
        copy.fileExists = fileExists;
        copy.adopted = adopted;
        copy.erased.addAll(erased);
        copy.prunedSeq = prunedSeq;
        copy.next = next;
        return copy;
    }

    /** Checks a store as a power loss left it: the file, a reader, and then a writer, with no step by hand. */
    void check(Path root, Disk disk) throws IOException {
        Path file = root.resolve("db.json");
        files.forEach((path, content) -> assertThat(root.resolve(path)).hasBinaryContent(content));
        if (fileExists || Files.exists(file)) {
            assertThat(Pairs.read(file)).as("the file").containsAll(published);
        }
        for (String secret : erased) {
            assertThat(Stores.filesHolding(file, secret)).isEmpty();
        }
        List<String> warnings = new CopyOnWriteArrayList<>();
        StoreOptions options = StoreOptions.defaults()
                .disk(disk)
                .timeout(Duration.ofSeconds(2))
                .onWarning(warnings::add);
        if (adopted) {
            try (Store reader = Store.openReadOnly(file, options)) {
                assertThat(Pairs.read(reader.snapshot())).as("a reader").containsAll(acknowledged);
                assertThat(reader.status().prunedSeq()).isGreaterThanOrEqualTo(prunedSeq);
            }
        }
        try (Store writer = Store.open(file, options)) {
            Pairs.write(writer, "afterwards", 1);
            writer.publish();
            writer.verify();
        }
        assertThat(Pairs.read(file))
                .as("the next file")
                .containsAll(acknowledged)
                .contains("afterwards");
        assertThat(warnings).noneMatch(warning -> warning.contains("another program") || warning.contains("lag"));
    }
}
