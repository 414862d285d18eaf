package dev.foldlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Flush;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.lock.Holds;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FsyncTest {
    @TempDir
    Path directory;

    /** Marks each acknowledgement with a write that strace can see. */
    public static void main(String[] arguments) {
        StoreOptions options = StoreOptions.defaults().noPublish();
        try (Store store =
                Store.open(Path.of(arguments[0]), arguments[1].equals("true") ? options : options.noSync())) {
            System.out.println("MARK");
            for (int i = 0; i < 20; i++) {
                store.collection("", byte[].class).put("k" + i, "1".getBytes(UTF_8));
                System.out.println("MARK");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theKernelSyncsTheSegmentBeforeEachAcknowledgementUnlessToldNotTo(boolean durable) throws IOException {
        Programs.require("strace");
        Path trace = directory.resolve("trace");
        List<String> strace = List.of(
                "strace",
                "-f",
                "--seccomp-bpf",
                "-y",
                "-z",
                "-e",
                "trace=fdatasync,mmap,msync,write",
                "-o",
                trace.toString());
        try (ChildJvm child =
                ChildJvm.startUnder(strace, List.of(), FsyncTest.class, directory.resolve("db.json"), durable)) {
            child.finish();
        }

        assertThat(acknowledgementsAndSyncs(trace)).matches(durable ? "s*A(s+A){20}s*" : "s*A{21}s*");
    }

    /**
     * Returns A for each acknowledgement, and s for each sync of a segment. An msync counts only on a shared, writable
     * map of a segment, since on any other the kernel does nothing.
     */
    private static String acknowledgementsAndSyncs(Path trace) throws IOException {
        Pattern map = Pattern.compile(".*mmap\\(.*PROT_WRITE, MAP_SHARED, \\d+<.*\\.cq4>.*= (0x\\w+)");
        Pattern msync = Pattern.compile(".*msync\\((0x\\w+), \\d+, MS_SYNC\\) *= 0");
        Set<String> segmentMaps = new HashSet<>();
        StringBuilder order = new StringBuilder();
        for (String line : Files.readAllLines(trace, ISO_8859_1)) {
            Matcher mapped = map.matcher(line);
            Matcher synced = msync.matcher(line);
            if (mapped.matches()) {
                segmentMaps.add(mapped.group(1));
            } else if (line.contains("\"MARK")) {
                order.append('A');
            } else if (line.matches(".*fdatasync\\(.*\\.cq4>.*= 0")
                    || (synced.matches() && segmentMaps.contains(synced.group(1)))) {
                order.append('s');
            }
        }
        return order.toString();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void largeWritesAreAppendedDuringAnFsyncButNoneIsAnsweredBeforeItsOwn(boolean fsyncFails) throws Exception {
        Path file = directory.resolve("db.json");
        Store.open(file).close();
        CompletableFuture<Boolean> gate = new CompletableFuture<>();
        AtomicBoolean failing = new AtomicBoolean(fsyncFails);
        Disk slow = new Disk() {
            @Override
            public void sync(Path path, Flush flush) throws IOException {
                if (Thread.currentThread().getName().equals("foldlog-syncer")) {
                    gate.join();
                    if (failing.getAndSet(false)) {
                        throw new IOException("Input/output error");
                    }
                }
                super.sync(path, flush);
            }
        };
        LogReader log = new LogReader(Stores.directory(file), LogOptions.defaults(warning -> {}), () -> 0);
        try (Store store = Store.open(file, StoreOptions.defaults().noPublish().disk(slow))) {
            Records<String> records = store.collection("", String.class);
            List<CompletableFuture<Long>> writes = new ArrayList<>();
            // Holding the append guard lets the writes pile up. Each is large enough to fill a batch.
            try (Holds append = Holds.await(log.directory(), Duration.ofSeconds(20), Guard.Part.APPEND)) {
                for (int i = 0; i < 3; i++) {
                    writes.add(records.putAsync("k" + i, "x".repeat(1 << 20)));
                }
            }
            boolean early;
            try {
                Stores.await("all three frames", () -> log.appendedSeq() == 4);
                early = writes.stream().anyMatch(CompletableFuture::isDone) || log.acknowledgedSeq() > 1;
            } finally {
                gate.complete(true);
            }

            assertThat(early).isFalse();
            if (fsyncFails) {
                assertThatThrownBy(writes.get(0)::join).hasMessageContaining("may or may not be stored");
            } else {
                assertThat(writes.get(0).get()).isEqualTo(2);
            }
            // After a failed fsync, the frames are written again to a new segment.
            assertThat(writes.get(2).get()).isEqualTo(4);
            assertThat(records.size()).isEqualTo(3);
            assertThat(store.verify().head()).isEqualTo(4);
        }
    }

    @Test
    void neitherTheWriterNorAReaderHearsOfAWriteWhileItsFsyncIsHeldUp() throws Exception {
        Path file = directory.resolve("db.json");
        Store.open(file).close();
        Semaphore entered = new Semaphore(0);
        CompletableFuture<Boolean> gate = new CompletableFuture<>();
        Disk slow = new Disk() {
            @Override
            public void sync(Path path, Flush flush) throws IOException {
                entered.release();
                gate.join();
                super.sync(path, flush);
            }
        };
        try (Store store = Store.open(file, StoreOptions.defaults().noPublish().disk(slow));
                Store reader = Store.openReadOnly(file)) {
            CompletableFuture<Long> write = store.collection("", Integer.class).putAsync("k", 1);
            entered.acquire();
            boolean early =
                    write.isDone() || reader.collection("", Integer.class).contains("k");
            gate.complete(true);
            assertThat(early).isFalse();
            assertThat(write.get()).isEqualTo(2);
            assertThat(reader.collection("", Integer.class).get("k")).hasValue(1);
        }
    }
}
