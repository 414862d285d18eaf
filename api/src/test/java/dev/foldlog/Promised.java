package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What users have been told so far, and so what must be there after any crash. */
final class Promised {
    private static final Pattern KEPT = Pattern.compile("kept (?:in|as) (\\S+?),?( |$)");

    final Set<String> acknowledged = new HashSet<>();
    final Set<String> published = new HashSet<>();

    /** Files that were said to be written or kept, by their path from the root. */
    final Map<String, byte[]> files = new HashMap<>();

    final Set<String> erased = new HashSet<>();
    long prunedSeq;
    boolean fileExists;

    /** Whether the store is known to have been created. */
    boolean adopted;

    /** Whether the file may hold a save that does not parse. */
    boolean fileMayBeBroken;

    /** A save that does not parse and was on disk. A publish that replaces it must keep it. */
    byte @Nullable [] brokenSave;

    private final Path root;

    /** The number of the transaction under way. After a crash it is repeated, with the same request id. */
    private int next;

    Promised(Path root) {
        this.root = root;
    }

    /** Writes the next transaction, and notes that it was acknowledged. */
    void write(Store store, int bytes) {
        String name = "t" + next;
        Pairs.write(store, name, bytes);
        acknowledged.add(name);
        next++;
    }

    void notePublished(Snapshot shown) {
        fileExists = true;
        published.addAll(Pairs.read(shown));
        acknowledged.addAll(published);
    }

    /** A warning that says where something is kept promises that file. */
    void noteWarning(String warning) {
        Matcher kept = KEPT.matcher(warning);
        if (kept.find()) {
            noteWritten(Path.of(kept.group(1)));
        }
    }

    void noteWritten(Path written) {
        try {
            files.put(root.relativize(written).toString(), Files.readAllBytes(written));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Promised copy() {
        Promised copy = new Promised(root);
        copy.fileMayBeBroken = fileMayBeBroken;
        copy.brokenSave = brokenSave;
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

    /** Checks a store as a power loss left it: the file, then a reader, and then a writer. None needs a repair. */
    void check(Disk disk) throws IOException {
        Path file = root.resolve("db.json");
        files.forEach((path, content) -> assertThat(root.resolve(path)).hasBinaryContent(content));
        if (fileMayBeBroken) {
            try (Store writer = Store.open(file, Stores.QUIET.disk(disk))) {
                writer.compact(true);
            }
        }
        if (brokenSave != null) {
            assertThat(Disk.list(Stores.directory(file).kept()))
                    .as("the copies in kept/")
                    .anySatisfy(copy -> assertThat(copy).hasBinaryContent(brokenSave));
        }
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
            assertThat(writer.conflicts()).as("conflicts, though nobody edited").isEmpty();
        }
        assertThat(Pairs.read(file))
                .as("the next file")
                .containsAll(acknowledged)
                .contains("afterwards");
        assertThat(warnings).noneMatch(warning -> warning.contains("another program") || warning.contains("lag"));
    }
}
