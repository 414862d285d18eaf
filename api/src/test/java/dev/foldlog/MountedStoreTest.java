package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test runs in a child with a mount namespace of its own, so that no mount outlives it. */
class MountedStoreTest {
    @TempDir
    Path directory;

    @Test
    void aForcedRestoreSetsAsideAStoreInALowerLayerOfAnOverlay() throws IOException {
        Path lower = Files.createDirectory(directory.resolve("lower"));
        try (Store store = Store.open(lower.resolve("db.json"))) {
            Pairs.write(store, "early", 1);
            store.backup(directory.resolve("db.backup"));
            Pairs.write(store, "late", 1);
        }
        runMounted(
                "mkdir -p upper work mount && mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work,redirect_dir=off overlay mount",
                RestoreOnOverlay.class);
    }

    static final class RestoreOnOverlay {
        private RestoreOnOverlay() {}

        public static void main(String[] arguments) throws IOException {
            Path file = Path.of("mount/db.json");
            Path aside = Maintenance.restore(Path.of("db.backup"), file, Stores.QUIET, true)
                    .orElseThrow();
            assertThat(Stores.directory(aside.resolve("db.json")).guard())
                    .as("only a rename would bring it")
                    .doesNotExist();
            assertThat(Pairs.read(file)).containsExactly("early");
            assertThat(Pairs.read(aside.resolve("db.json"))).containsExactlyInAnyOrder("early", "late");
            assertThat(Stores.verify(aside.resolve("db.json")).head())
                    .isGreaterThan(Stores.verify(file).head());
            assertThat(Disk.list(Path.of("mount"))).hasSize(3);
        }
    }

    @Test
    void aFullBtrfsDiskRefusesCleanlyAndWritingResumes() throws IOException {
        Programs.require("mkfs.btrfs");
        Programs.output("truncate", "--size=128M", directory.resolve("image"));
        Programs.output("mkfs.btrfs", "--quiet", directory.resolve("image"));
        runMounted("mkdir -p mount && mount -o loop image mount", FillBtrfs.class);
    }

    static final class FillBtrfs {
        private static final Path FILE = Path.of("mount/db.json");
        private static final Path BALLAST = Path.of("mount/ballast");

        private FillBtrfs() {}

        public static void main(String[] arguments) throws IOException {
            Set<String> acknowledged = new HashSet<>();
            StoreOptions options = Stores.QUIET.noPublish().segmentBytes(600 << 10);
            try (Store durable = Store.open(FILE, options);
                    Store careless = Store.open(FILE, options.noSync())) {
                int round = 0;
                // Each round leaves another amount free, so that another step meets the end.
                for (int freeKib : new int[] {0, 64, 512, 1400, 2000, 3000}) {
                    Store store = round++ % 2 == 0 ? durable : careless;
                    Pairs.write(store, "resumed" + round, 1);
                    acknowledged.add("resumed" + round);
                    fillBut(freeKib);
                    String prefix = "round" + round + "-";
                    assertFull(() -> {
                        for (int i = 0; ; i++) {
                            Pairs.write(store, prefix + i, i % 4 == 3 ? 200_000 : 9000);
                            acknowledged.add(prefix + i);
                        }
                    });
                    fillBut(0);
                    assertFull(() -> {
                        try (Store fresh = Store.open(FILE, options)) {
                            Pairs.write(fresh, "refused", 1);
                        }
                    });
                    try (Store reader = Store.openReadOnly(FILE)) {
                        assertThat(Pairs.read(reader.snapshot())).isEqualTo(acknowledged);
                    }
                    Files.delete(BALLAST);
                    Programs.output("btrfs", "filesystem", "sync", "mount");
                }
                durable.publish();
                durable.verify();
            }
            assertThat(Pairs.read(FILE)).isEqualTo(acknowledged);
        }

        private static void assertFull(ThrowableAssert.ThrowingCallable write) {
            assertThatThrownBy(write)
                    .hasMessageContaining("No space left on device")
                    .isInstanceOfSatisfying(
                            StoreIoException.class,
                            e -> assertThat(e.outcomeUnknown()).isFalse());
        }

        /** A sync frees the blocks that were replaced, and leaves every mapped page in need of a new one. */
        private static void fillBut(int freeKib) throws IOException {
            Path spare = Files.write(Path.of("mount/spare"), new byte[freeKib << 10]);
            for (String blockSize : List.of("1M", "4k", "4k")) {
                Programs.succeeds(
                        "dd", "if=/dev/zero", "of=" + BALLAST, "bs=" + blockSize, "oflag=append", "conv=notrunc");
                Programs.output("btrfs", "filesystem", "sync", "mount");
            }
            Files.delete(spare);
            Programs.output("btrfs", "filesystem", "sync", "mount");
        }
    }

    private void runMounted(String mount, Class<?> main) {
        String script = "cd \"$0\" && " + mount + " && exec \"$@\"";
        List<String> wrapper = List.of("unshare", "--mount", "sh", "-c", script, directory.toString());
        Programs.requirePermitted(
                Stream.concat(wrapper.stream(), Stream.of("umount", "mount")).toArray(String[]::new));
        try (ChildJvm child = ChildJvm.startUnder(wrapper, List.of(), main)) {
            assertThat(child.awaitExit()).as(child::errors).isZero();
        }
    }
}
