package dev.foldlog.internal.log.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What this machine says about itself and its processes. */
public final class Machine {
    private static final Path PROC = Path.of("/proc");
    private static final boolean LINUX = Files.exists(PROC.resolve("self/stat"));
    private static final String HOST_NAME = readHostName();

    private Machine() {}

    public static boolean isLinux() {
        return LINUX;
    }

    public static String hostName() {
        return HOST_NAME;
    }

    /**
     * Returns a text that changes each time the machine starts. On systems other than Linux it is the start time of the
     * oldest process.
     */
    public static String bootId() {
        return LINUX
                ? readProc("sys/kernel/random/boot_id").orElse("")
                : ProcessHandle.allProcesses()
                        .flatMap(process -> process.info().startInstant().stream())
                        .min(Comparator.naturalOrder())
                        .map(Instant::toString)
                        .orElse("");
    }

    /**
     * Names this boot and this pid namespace. Two processes can compare pids only if this text is the same for both.
     */
    public static String pidSpace() {
        try {
            return LINUX ? bootId() + "/" + Files.readSymbolicLink(PROC.resolve("self/ns/pid")) : HOST_NAME;
        } catch (IOException e) {
            return bootId();
        }
    }

    /**
     * Returns whether the pid is that of this process or of one of its threads. Linux numbers threads and processes
     * alike, so the pid of a dead process may now belong to one of our threads.
     */
    public static boolean isThisProcess(long pid) {
        return pid == ProcessHandle.current().pid() || Files.exists(PROC.resolve("self/task/" + pid));
    }

    /**
     * Returns a process's start time, which tells it from a later process with the same pid. Returns nothing if the
     * process is gone or is a zombie, and an empty text if it may be alive but cannot be inspected.
     */
    public static Optional<String> startOf(long pid) {
        if (!LINUX) {
            return ProcessHandle.of(pid)
                    .map(process ->
                            process.info().startInstant().map(Instant::toString).orElse(""));
        }
        // In a pid namespace without its own /proc, only "self" is sure to be us.
        String entry = pid == ProcessHandle.current().pid() ? "self" : Long.toString(pid);
        String stat = readProc(entry + "/stat").orElse("");
        if (stat.isEmpty()) {
            // A read also fails when we are out of descriptors, which says nothing about the other process.
            boolean gone = Files.notExists(PROC.resolve(entry))
                    && readProc("self/mountinfo")
                            .filter(mounts -> !HiddenProcesses.mayInclude(pid, mounts))
                            .isPresent();
            return gone ? Optional.empty() : Optional.of("");
        }
        // Fields are counted from after the command's name, which may hold anything.
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return fields[0].equals("Z") || fields[0].equals("X") ? Optional.empty() : Optional.of(fields[19]);
    }

    /**
     * Returns whether a process that we can see, this one included, has this very file open for writing, under whatever
     * name. It looks at every descriptor of every process, and is always false off Linux.
     */
    public static boolean isOpenForWriting(Path file) {
        Object inode = LINUX ? inodeOf(file) : null;
        if (inode == null) {
            return false;
        }
        for (String pid : listProc("")) {
            for (String descriptor : Character.isDigit(pid.charAt(0)) ? listProc(pid + "/fd") : List.<String>of()) {
                // The flags come first, because a look at the file itself can hang on a dead network mount.
                if (writes(pid, descriptor) && inode.equals(inodeOf(PROC.resolve(pid + "/fd/" + descriptor)))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The flags are in octal, and their lowest two bits are O_WRONLY and O_RDWR. */
    private static boolean writes(String pid, String descriptor) {
        return readProc(pid + "/fdinfo/" + descriptor)
                .orElse("")
                .lines()
                .anyMatch(line ->
                        line.startsWith("flags:") && (Character.digit(line.charAt(line.length() - 1), 8) & 3) != 0);
    }

    private static @Nullable Object inodeOf(Path file) {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        } catch (IOException e) {
            return null;
        }
    }

    /**
     * Lists a directory of {@code /proc}. The list is empty for a process that has ended or belongs to another user.
     */
    private static List<String> listProc(String entry) {
        String[] names = PROC.resolve(entry).toFile().list();
        return names == null ? List.of() : List.of(names);
    }

    private static String readHostName() {
        try {
            return LINUX
                    ? readProc("sys/kernel/hostname").orElse("localhost")
                    : InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "localhost";
        }
    }

    static Optional<String> readProc(String entry) {
        try (InputStream in = new FileInputStream(PROC.resolve(entry).toFile())) {
            return Optional.of(new String(in.readAllBytes(), ISO_8859_1).strip());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
