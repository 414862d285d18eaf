package dev.foldlog.internal.log.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a filesystem does to a memory map, judged by the name of its type.
 *
 * @param type empty if the system does not say
 */
record Filesystem(String type) {
    private static final Set<String> NETWORK = Set.of(
            "nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "webdav", "afs", "coda", "ncpfs", "ceph", "lustre", "gpfs",
            "beegfs", "panfs", "pvfs2", "wekafs", "gfs2", "ocfs2");

    /** A host's directory as a virtual machine sees it. Docker Desktop's are {@code fakeowner} and {@code grpcfuse}. */
    private static final Set<String> HOST_SHARES =
            Set.of("9p", "virtiofs", "vboxsf", "vmhgfs", "prl_fs", "drvfs", "fakeowner", "grpcfuse", "osxfs");

    /** FUSE filesystems whose files are only reached through this one mount, so all who map a file share its pages. */
    private static final Set<String> LOCAL_FUSE =
            Set.of("fuse.fuse-overlayfs", "fuse.gocryptfs", "fuse.encfs", "fuse.cryfs");

    /** Overlays are included, because an overlay does not say which filesystem lies under it. */
    private static final Set<String> COPY_ON_WRITE =
            Set.of("btrfs", "zfs", "bcachefs", "nilfs2", "apfs", "overlay", "fuse.fuse-overlayfs");

    static Filesystem of(Path directory) {
        try {
            Path real = directory.toRealPath();
            String type = MountTable.read().typeAt(real);
            if ("autofs".equals(type)) {
                Disk.list(real); // The real filesystem is mounted only once somebody looks inside.
                type = MountTable.read().typeAt(real);
            }
            return new Filesystem(type != null ? type : Files.getFileStore(real).type());
        } catch (IOException e) {
            return new Filesystem(""); // A chroot or a sandbox may not list its mounts.
        }
    }

    /**
     * Describes this filesystem for an error message, if two writers that map one file might not see each other's
     * changes. Returns null if maps are shared.
     */
    @Nullable
    String whyMapsAreNotShared() {
        if (NETWORK.contains(type)) {
            return "a network filesystem";
        }
        if (HOST_SHARES.contains(type)) {
            return "a folder shared with another machine";
        }
        // The type fuseblk deliberately does not match, because it is backed by a local device.
        boolean fuse = type.startsWith("fuse.") || type.endsWith("fuse");
        return fuse && !LOCAL_FUSE.contains(type) ? "a FUSE filesystem that is not known to be local" : null;
    }

    /** Returns whether changing a page that is on disk may take new space. */
    boolean mayCopyOnWrite() {
        return COPY_ON_WRITE.contains(type);
    }
}
