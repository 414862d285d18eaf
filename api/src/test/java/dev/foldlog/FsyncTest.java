package dev.foldlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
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
                "strace", "-f", "--seccomp-bpf", "-y", "-z", "-e", "trace=fdatasync,write", "-o", trace.toString());
        try (ChildJvm child =
                ChildJvm.startUnder(strace, List.of(), FsyncTest.class, directory.resolve("db.json"), durable)) {
            child.finish();
        }

        String order = Files.readAllLines(trace, ISO_8859_1).stream()
                .map(line -> line.contains("\"MARK") ? "A" : line.matches(".*fdatasync\\(.*\\.cq4>.*= 0") ? "s" : "")
                .collect(Collectors.joining());
        assertThat(order).matches(durable ? "s*A(s+A){20}s*" : "s*A{21}s*");
    }

    @Test
    void neitherTheWriterNorAReaderHearsOfAWriteWhileItsFsyncIsHeldUp() throws Exception {
        Path file = directory.resolve("db.json");
        Store.open(file).close();
        Semaphore entered = new Semaphore(0);
        CompletableFuture<Boolean> gate = new CompletableFuture<>();
        Disk slow = new Disk() {
            @Override
            public void sync(Path path, AsynchronousFileChannel descriptor) throws IOException {
                entered.release();
                gate.join();
                super.sync(path, descriptor);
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
