package dev.foldlog.internal.compactor.publish;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.limits.Limits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A file's identity, size and time, which change when someone writes or replaces it. Comparing stamps is a cheap first
 * look. Only a digest proves that the content is the same.
 */
public record FileStamp(@Nullable Object key, long size, FileTime modified, Rights rights) {
    /**
     * The attributes that give a whole stamp in one stat. Owner and group are read as numbers, since names cost a
     * lookup.
     */
    private static final String UNIX = "unix:isRegularFile,isDirectory,fileKey,size,lastModifiedTime,mode,uid,gid";

    /** A file's mode, owner and group. {@link #sameVersion} ignores them, because a chmod is not a save. */
    public record Rights(int mode, int uid, int gid) {
        static final Rights UNKNOWN = new Rights(0, 0, 0);

        /** Compared by hand, because a record's own equals takes milliseconds to link at its first call. */
        boolean sameAs(Rights other) {
            return mode == other.mode && uid == other.uid && gid == other.gid;
        }
    }

    public FileStamp(@Nullable Object key, long size, FileTime modified) {
        this(key, size, modified, Rights.UNKNOWN);
    }

    /** Returns null if there is no file. */
    public static @Nullable FileStamp of(Path file) throws IOException {
        boolean unix = isOnUnix(file);
        Map<String, Object> stat;
        try {
            stat = Files.readAttributes(file, unix ? UNIX : "*");
        } catch (NoSuchFileException e) {
            return null;
        }
        if (!Boolean.TRUE.equals(stat.get("isRegularFile"))) {
            throw new InvalidInputException(file + " is "
                    + (Boolean.TRUE.equals(stat.get("isDirectory")) ? "a directory" : "not a regular file")
                    + "; name the JSON or TDL file itself");
        }
        return new FileStamp(
                stat.get("fileKey"),
                (Long) requireNonNull(stat.get("size")),
                (FileTime) requireNonNull(stat.get("lastModifiedTime")),
                unix ? new Rights(number(stat, "mode"), number(stat, "uid"), number(stat, "gid")) : Rights.UNKNOWN);
    }

    /** Returns how many names a file has, or 1 where the system does not say or the file has gone. */
    static int links(Path file) throws IOException {
        try {
            return isOnUnix(file) ? (Integer) Files.getAttribute(file, "unix:nlink") : 1;
        } catch (NoSuchFileException e) {
            return 1;
        }
    }

    private static boolean isOnUnix(Path file) {
        return file.getFileSystem().supportedFileAttributeViews().contains("unix");
    }

    private static int number(Map<String, Object> stat, String name) {
        return (Integer) requireNonNull(stat.get(name));
    }

    public boolean isLarge() {
        return size >= 1 << 20;
    }

    /** Returns how long ago the file was modified. If its time is in the future, returns how far ahead that is. */
    public Duration age(long nowMillis) {
        return Duration.ofMillis(Math.abs(nowMillis - modified.toMillis()));
    }

    public long fingerprint() {
        return (modified.to(TimeUnit.NANOSECONDS) * 31 + size) * 31 + Objects.hashCode(key);
    }

    public static byte[] digest(Path file) throws IOException {
        MessageDigest sha256 = Digests.sha256();
        try (InputStream in = Files.newInputStream(file)) {
            byte[] buffer = new byte[128 << 10];
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                sha256.update(buffer, 0, read);
            }
        }
        return sha256.digest();
    }

    /** Reads a whole file, and refuses one that is larger than the limit or too large for the heap. */
    public static byte[] read(Path file) throws IOException {
        long size = Files.size(file);
        if (size > Limits.FILE_BYTES) {
            throw new InvalidInputException(file + " is larger than the limit of 2 GiB");
        }
        if (size > Runtime.getRuntime().maxMemory() / 5 * 2) {
            throw new InvalidInputException(
                    file + " is too large for this JVM's heap; allow it " + ((3 * size) >> 20) + " MB with -Xmx");
        }
        // Unlike Files.readAllBytes, this needs no native buffer as large as the file.
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            byte[] bytes = new byte[(int) size];
            int read = 0;
            for (int part = 1; part > 0; read += part) {
                part = in.readNBytes(bytes, read, Math.min(1 << 20, bytes.length - read));
            }
            return read == size ? bytes : Arrays.copyOf(bytes, read);
        }
    }

    /** Returns whether {@code file} is still the file that was stamped, with the same size and time. */
    public static boolean unchanged(@Nullable FileStamp stamp, Path file) throws IOException {
        return sameVersion(stamp, of(file));
    }

    /** Returns whether two stamps have the same identity, size and time. Null stands for a missing file. */
    public static boolean sameVersion(@Nullable FileStamp stamp, @Nullable FileStamp now) {
        if (stamp == null || now == null) {
            return stamp == null && now == null;
        }
        return stamp.size == now.size && stamp.modified.equals(now.modified) && Objects.equals(stamp.key, now.key);
    }
}
