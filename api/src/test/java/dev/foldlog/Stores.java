package dev.foldlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdInputStream;
import dev.foldlog.internal.api.typed.JacksonCodec;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.segment.SegmentId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** What the tests of a store share. */
final class Stores {
    static final ObjectMapper JACKSON = JacksonCodec.defaultMapper();
    static final StoreOptions QUIET = StoreOptions.defaults().onWarning(warning -> {});
    /** Segments that roll after a few small writes. */
    static final long TINY_SEGMENT_BYTES = 68 << 10;

    private Stores() {}

    static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    static JsonNode tree(String text) {
        return JACKSON.readTree(json(text));
    }

    static JsonNode read(Path file) throws IOException {
        return JACKSON.readTree(Files.readAllBytes(file));
    }

    static String export(Snapshot snapshot) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        snapshot.export(out);
        return out.toString(UTF_8);
    }

    static StoreDirectory directory(Path file) {
        return StoreDirectory.beside(file);
    }

    static Verification verify(Path file) {
        try (Store store = Store.openReadOnly(file)) {
            return store.verify();
        }
    }

    static Path newestSegment(Path file) throws IOException {
        List<SegmentId> segments = SegmentId.listLive(directory(file).log());
        return segments.get(segments.size() - 1).file(directory(file).log());
    }

    static List<Path> filesUnder(Path directory) throws IOException {
        // Files.walk fails on a file that goes while it runs, as the append lock does.
        List<Path> files = new ArrayList<>();
        for (Path child : Disk.list(directory)) {
            files.addAll(
                    Files.isDirectory(child)
                            ? filesUnder(child)
                            : Files.isRegularFile(child) ? List.of(child) : List.of());
        }
        return files;
    }

    static List<Path> kept(Path file, String reason) throws IOException {
        return Disk.list(directory(file).kept()).stream()
                .filter(path -> path.getFileName().toString().contains("." + reason + "."))
                .toList();
    }

    static void copyTree(Path from, Path to) throws IOException {
        Files.copy(from, to);
        for (Path child : Files.isDirectory(from) ? Disk.list(from) : List.<Path>of()) {
            copyTree(child, to.resolve(child.getFileName()));
        }
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        for (Patience patience = new Patience(Duration.ofSeconds(60)); !condition.call(); Thread.sleep(5)) {
            assertThat(patience.pause()).as(what).isTrue();
        }
    }

    static void flip(Path file, long offset, int bit) throws IOException {
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(offset);
            int old = bytes.read();
            bytes.seek(offset);
            bytes.write(old ^ 1 << bit);
        }
    }

    /** Damages the first place in the log that holds some text, and returns the file. */
    static Path damage(Path file, String text) throws IOException {
        for (Path segment : filesUnder(directory(file).log())) {
            int offset = Files.readString(segment, ISO_8859_1).indexOf(text);
            if (offset >= 0) {
                flip(segment, offset, 0);
                return segment;
            }
        }
        throw new AssertionError("the log does not hold " + text);
    }

    /** Returns the files of a store that hold some text, compressed or not. */
    static List<Path> filesHolding(Path file, String text) throws IOException {
        List<Path> holding = new ArrayList<>();
        for (Path each : Stream.concat(
                        Stream.of(file), filesUnder(directory(file).path()).stream())
                .toList()) {
            // Closing a descriptor of the guard would drop the locks on it.
            try (InputStream raw = each.endsWith("guard") ? InputStream.nullInputStream() : Files.newInputStream(each);
                    InputStream in = each.toString().endsWith(".zst") ? new ZstdInputStream(raw) : raw) {
                if (new String(in.readAllBytes(), ISO_8859_1).contains(text)) {
                    holding.add(each);
                }
            } catch (NoSuchFileException expected) {
                // The append lock is unlinked in the background.
            }
        }
        return holding;
    }
}
