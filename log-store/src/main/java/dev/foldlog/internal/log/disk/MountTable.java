package dev.foldlog.internal.log.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is mounted where, as {@code /proc/self/mountinfo} says. It is empty where there is no such file. */
final class MountTable {
    /** One mount. {@code path} has one character for each byte that the kernel gives. */
    private record Mount(String id, String parentId, String path, String type) {}

    private final List<Mount> mounts = new ArrayList<>();

    /** Each line is {@code ID PARENT DEVICE ROOT PATH OPTIONS [TAG...] - TYPE SOURCE OPTIONS}. */
    MountTable(String mountInfo) {
        for (String line : mountInfo.split("\n", -1)) {
            List<String> fields = List.of(line.split(" ", -1));
            int dash = fields.indexOf("-");
            if (dash >= 6 && dash + 1 < fields.size()) {
                mounts.add(new Mount(fields.get(0), fields.get(1), unescaped(fields.get(4)), fields.get(dash + 1)));
            }
        }
    }

    static MountTable read() {
        return new MountTable(Machine.readProc("self/mountinfo").orElse(""));
    }

    /** Returns the type of the filesystem that holds a real path, or null if the table does not say. */
    @Nullable
    String typeAt(Path path) {
        Mount mount = holding(spelled(path));
        return mount == null ? null : mount.type;
    }

    /** Returns whether something is mounted on this very path, as a container's single-file volume is. */
    boolean isMountPoint(Path path) {
        Mount mount = holding(spelled(path));
        return mount != null && mount.path.equals(spelled(path));
    }

    /**
     * Returns the mount that holds a path, by following the path from mount to mount as the kernel does. Taking the
     * longest matching path would be wrong, because a mount hides all earlier mounts at or below its own path.
     */
    private @Nullable Mount holding(String path) {
        Mount reached = null;
        for (Mount next = firstOnTheWay(null, path); next != null; next = firstOnTheWay(next, path)) {
            reached = next;
        }
        return reached;
    }

    private @Nullable Mount firstOnTheWay(@Nullable Mount from, String path) {
        Mount first = null;
        for (Mount mount : mounts) {
            if ((mount.path.equals("/") || path.equals(mount.path) || path.startsWith(mount.path + "/"))
                    && (from == null ? !hasParent(mount) : isOn(from, mount))
                    && (first == null || mount.path.length() <= first.path.length())) {
                first = mount;
            }
        }
        return first;
    }

    private boolean hasParent(Mount mount) {
        for (Mount other : mounts) {
            if (isOn(other, mount)) {
                return true;
            }
        }
        return false;
    }

    /** The root of a namespace may name itself as its parent. */
    private static boolean isOn(Mount parent, Mount mount) {
        return mount.parentId.equals(parent.id) && !mount.id.equals(parent.id);
    }

    private static String spelled(Path path) {
        return new String(path.toString().getBytes(UTF_8), ISO_8859_1);
    }

    private static String unescaped(String field) {
        return field.replace("\\040", " ")
                .replace("\\011", "\t")
                .replace("\\012", "\n")
                .replace("\\134", "\\");
    }
}
