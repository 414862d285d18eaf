package dev.foldlog.internal.publish;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.bytes.Digests;
import dev.foldlog.internal.transaction.Limits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What changes when someone writes or replaces a file. It is a cheap first look; only a digest is proof. */
public record FileStamp(@Nullable Object key, long size, FileTime modified) {
    /** Returns null if there is no file. */
    public static @Nullable FileStamp of(Path file) throws IOException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                throw new InvalidInputException(
                        file + " is " + (attributes.isDirectory() ? "a directory" : "not a regular file")
                                + "; name the JSON or TDL file itself");
            }
            return new FileStamp(attributes.fileKey(), attributes.size(), attributes.lastModifiedTime());
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    public boolean isLarge() {
        return size >= 1 << 20;
    }

    /** Returns how long the file has been still. A time in the future counts as far off as it is. */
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

    /** Reads a whole file, unless it is past the limit. */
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

    /** Returns whether {@code file} is the very one that was stamped, unchanged. */
    public static boolean unchanged(@Nullable FileStamp stamp, Path file) throws IOException {
        FileStamp now = of(file);
        if (stamp == null || now == null) {
            return stamp == null && now == null;
        }
        return stamp.size == now.size && stamp.modified.equals(now.modified) && Objects.equals(stamp.key, now.key);
    }
}
