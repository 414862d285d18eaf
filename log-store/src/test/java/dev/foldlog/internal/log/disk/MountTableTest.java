package dev.foldlog.internal.log.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MountTableTest {
    private static final MountTable TABLE = new MountTable("""
            22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw
            30 22 0:40 / /home rw shared:5 master:2 - autofs systemd-1 rw,fd=51,direct
            31 30 0:41 / /home rw - nfs4 files:/home rw,vers=4.2
            32 31 0:42 / /home/ann/tmp rw - tmpfs tmpfs rw
            40 22 0:43 / /srv/data rw - cifs //files/data rw
            41 22 8:2 / /srv rw - xfs /dev/sda2 rw
            51 50 0:45 / /moved rw - virtiofs share rw
            50 22 0:44 / /moved rw - tmpfs tmpfs rw
            60 22 0:46 / /my\\040files\\011\\134040 rw - vboxsf files rw
            61 22 0:47 / /caf\u00c3\u00a9 rw - fuse.rclone remote: rw
            70 22 8:1 /db.json /app/db.json rw - ext4 /dev/sda1 rw
            71 22 8:1 /db.json /srv/db.json rw - ext4 /dev/sda1 rw
            """);

    @ParameterizedTest
    @CsvSource({
        "/,ext4",
        "/homes/ann,ext4",
        "/home,nfs4",
        "/home/ann,nfs4",
        "/home/ann/tmp/x,tmpfs",
        "/srv/data/x,xfs",
        "/moved/x,virtiofs",
        "/my files\t\\040/x,vboxsf"
    })
    void aPathIsOnTheMountThatTheKernelWouldReach(String path, String type) {
        assertThat(TABLE.typeAt(Path.of(path))).isEqualTo(type);
    }

    @Test
    void aMountPointIsMatchedByItsBytes() {
        assumeTrue("UTF-8".equals(System.getProperty("sun.jnu.encoding")));
        assertThat(TABLE.typeAt(Path.of("/café/x"))).isEqualTo("fuse.rclone");
    }

    @Test
    void aFileIsAMountPointUnlessALaterMountHidesIt() {
        assertThat(TABLE.isMountPoint(Path.of("/app/db.json"))).isTrue();
        assertThat(TABLE.isMountPoint(Path.of("/app/other.json"))).isFalse();
        assertThat(TABLE.isMountPoint(Path.of("/srv/db.json"))).isFalse();
    }

    @Test
    void aChrootKnowsOnlyWhatIsMountedInsideIt() {
        MountTable table = new MountTable("30 22 0:40 / /data rw - nfs files:/data rw\nnoise\n");
        assertThat(table.typeAt(Path.of("/data/x"))).isEqualTo("nfs");
        assertThat(table.typeAt(Path.of("/tmp"))).isNull();
    }

    @Test
    void aRootMayBeItsOwnParent() {
        assertThat(new MountTable("1 1 0:2 / / rw - rootfs none rw").typeAt(Path.of("/x")))
                .isEqualTo("rootfs");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nfs4",
                "cifs",
                "9p",
                "virtiofs",
                "vboxsf",
                "fakeowner",
                "fuse.grpcfuse",
                "fuse.osxfs",
                "lustre",
                "gpfs",
                "fuse",
                "macfuse",
                "fuse.sshfs",
                "fuse.s3fs",
                "fuse.rclone"
            })
    void aFilesystemThatOthersMaySeeAnotherWayIsRefused(String type) {
        assertThat(new Filesystem(type).whyMapsAreNotShared()).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ext4", "xfs", "btrfs", "zfs", "tmpfs", "overlay", "apfs", "fuseblk", "fuse.fuse-overlayfs", ""})
    void aLocalFilesystemIsAccepted(String type) {
        assertThat(new Filesystem(type).whyMapsAreNotShared()).isNull();
    }
}
