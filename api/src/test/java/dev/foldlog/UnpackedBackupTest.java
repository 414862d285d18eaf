package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnpackedBackupTest {
    @TempDir
    Path directory;

    @TempDir
    Path temporary;

    private Path backup;

    @BeforeEach
    void backUp() {
        backup = directory.resolve("db.backup");
        try (Store store = Store.open(directory.resolve("db.json"))) {
            Pairs.write(store, "secret", 1);
            store.backup(backup);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "TERM"})
    void aSignalLeavesNothingBehind(String signal) throws IOException {
        try (ChildJvm reader = startReader()) {
            assertThat(reader.readLine()).isEqualTo("open");
            assertThat(Disk.list(temporary)).hasSize(1);
            reader.signal(signal);
            reader.awaitExit();
        }
        assertThat(Disk.list(temporary)).isEmpty();
    }

    @Test
    void theNextReaderSweepsUpAfterAKilledOneAndSparesALiveOne() throws IOException {
        try (ChildJvm live = startReader()) {
            live.readLine();
            List<Path> ofLive = Disk.list(temporary);
            try (ChildJvm killed = startReader()) {
                killed.readLine();
                killed.kill();
            }
            assertThat(Disk.list(temporary)).hasSize(2);
            try (ChildJvm next = startReader()) {
                next.send("go");
                next.finish();
            }
            assertThat(Disk.list(temporary)).isEqualTo(ofLive);
            live.send("go");
            assertThat(live.finish()).isEqualTo("[secret]");
        }
    }

    @Test
    void aBackupThatUnpacksButDoesNotOpenLeavesNothingBehind() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(backup)) {
            Files.writeString(zip.getPath("backup.foldlog/format"), "foldlog 999\n");
        }
        try (ChildJvm reader = startReader()) {
            assertThat(reader.readLine()).contains("upgrade foldlog");
            assertThat(Disk.list(temporary)).isEmpty();
        }
    }

    /** A job in the background inherits an ignored SIGINT, which {@code env} undoes. */
    private ChildJvm startReader() {
        Programs.requirePermitted("env", "--default-signal=INT", "true");
        return ChildJvm.startUnder(
                List.of("env", "--default-signal=INT"),
                List.of("-Djava.io.tmpdir=" + temporary),
                Reading.class,
                backup);
    }

    static final class Reading {
        private Reading() {}

        public static void main(String[] arguments) throws IOException {
            try (Store store = Store.openReadOnly(Path.of(arguments[0]))) {
                System.out.println("open");
                ChildJvm.awaitLine();
                System.out.println(Pairs.read(store.snapshot()));
            } catch (InvalidInputException e) {
                System.out.println(e.getMessage());
                ChildJvm.awaitLine();
            }
        }
    }
}
