package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaithfulFileTest {
    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void writeFile() throws IOException {
        file = Files.writeString(directory.resolve("db.json"), "{}");
    }

    @Test
    void aPrivateFilesDataIsReadableByNobodyElseAtAnyMoment() throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Set<String> modes = new ConcurrentSkipListSet<>();
        Disk watching = new Disk() {
            @Override
            public void write(Path path, RandomAccessFile descriptor, byte[] bytes, int from, int length)
                    throws IOException {
                modes.add(mode(path));
                super.write(path, descriptor, bytes, from, length);
            }
        };
        write(file, "a", Stores.QUIET.disk(watching));
        Files.write(file, Stores.json("{'edit':1}"));
        write(file, "b", Stores.QUIET.disk(watching));
        for (Path each : Stores.filesUnder(directory)) {
            modes.add(mode(each));
        }
        assertThat(modes).containsExactly("rw-------");
        assertThat(mode(Stores.directory(file).path())).isEqualTo("rwx------");
    }

    @Test
    void theLogFollowsWhenTheFileIsMadePrivateLater() throws IOException {
        write(file, "a", Stores.QUIET);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        write(file, "b", Stores.QUIET);
        assertThat(Stores.filesUnder(directory))
                .allSatisfy(each -> assertThat(mode(each)).isEqualTo("rw-------"));
    }

    @Test
    void modeOwnerAndGroupStay() throws IOException {
        Programs.requirePermitted("chown", "4001:4002", file.toString());
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));
        write(file, "a", Stores.QUIET);
        assertThat(Files.readAttributes(file, "unix:uid,gid")).isEqualTo(Map.of("uid", 4001, "gid", 4002));
        assertThat(mode(file)).isEqualTo("rwxr-----");
    }

    @Test
    void aRefusedRenameIsRetriedForABoundedTime() throws IOException {
        AtomicInteger refusals = new AtomicInteger(20);
        StoreOptions options = Stores.QUIET.noPublish().disk(new Disk() {
            @Override
            public void rename(Path from, Path to) throws IOException {
                if (to.endsWith("db.json") && refusals.getAndDecrement() > 0) {
                    throw new FileSystemException(from.toString(), to.toString(), "used by another process");
                }
                super.rename(from, to);
            }
        });
        write(file, "a", options);
        assertThat(Stores.read(file)).hasSize(1);
        refusals.set(Integer.MAX_VALUE);
        assertThatThrownBy(() -> write(file, "b", options))
                .isInstanceOf(StoreIoException.class)
                .hasMessageContaining("used by another process");
        assertThat(Disk.list(directory)).hasSize(2);
    }

    @Test
    void aFileThatIsAMountPointIsRefusedWithTheWayOut() {
        Programs.requirePermitted("mount", "--bind", file.toString(), file.toString());
        try {
            assertThatThrownBy(() -> Store.open(file)).hasMessageContaining("mount its directory");
        } finally {
            Programs.succeeds("umount", file.toString());
        }
    }

    private static void write(Path file, String key, StoreOptions options) {
        try (Store store = Store.open(file, options)) {
            store.collection("", Integer.class).put(key, 1);
            store.compact();
        }
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
