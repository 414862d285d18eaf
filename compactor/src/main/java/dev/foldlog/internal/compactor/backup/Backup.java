package dev.foldlog.internal.compactor.backup;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.Access;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.NewFile;
import dev.foldlog.internal.log.disk.Replacement;
import dev.foldlog.internal.log.disk.ScratchDirectory;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.maintenance.LogCopy;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * A whole store in one zip file. That holds the {@code .foldlog} directory's format file, archives and log, from which
 * the state and the canonical file can be made again.
 */
public final class Backup {
    private static final String ROOT = "backup" + StoreDirectory.SUFFIX + "/";
    private static final Pattern ENTRY =
            Pattern.compile(Pattern.quote(ROOT) + "(format|archive/[\\w-]+\\.zst|log/[\\d-]+/\\w+\\.cq4)");

    private Backup() {}

    /** Writes a backup, and returns the tip of the log in it. */
    public static Tip write(LogReader log, Path out, boolean overwrite) {
        Tip[] tip = new Tip[1];
        Replacement.write(log.options().disk(), out, log.directory(), overwrite, file -> {
            ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(file, 1 << 20));
            tip[0] = LogCopy.run(log, (name, content, length) -> {
                zip.setLevel(name.endsWith(".zst") ? Deflater.NO_COMPRESSION : Deflater.BEST_SPEED);
                zip.putNextEntry(new ZipEntry(ROOT + name));
                copy(content, length, zip);
            });
            zip.setComment("foldlog backup at " + tip[0].anchor());
            zip.finish();
            zip.flush();
        });
        return tip[0];
    }

    /**
     * Returns whether a path is a backup rather than a store's file. Its first four bytes tell, since they hold control
     * characters that cannot start JSON or TDL.
     */
    public static boolean isOne(Path source) {
        if (!Files.isRegularFile(source)
                || Files.exists(StoreDirectory.beside(source).path())) {
            return false;
        }
        try (InputStream in = Files.newInputStream(source)) {
            return Arrays.equals(in.readNBytes(4), new byte[] {'P', 'K', 3, 4});
        } catch (IOException e) {
            throw new StoreIoException("read " + source, e);
        }
    }

    /** Unpacks a backup into {@code scratch}, and returns the store there. The caller closes {@code scratch}. */
    public static StoreDirectory unpack(Path backup, ScratchDirectory scratch) {
        try (ZipFile zip = new ZipFile(backup.toFile())) {
            if (zip.getEntry(ROOT + "format") == null) {
                throw new InvalidInputException(backup + " is a zip file, but no foldlog backup");
            }
            StoreDirectory directory = new StoreDirectory(scratch.resolve(ROOT));
            Access.of(backup).createDirectory(directory.path());
            for (ZipEntry entry : Collections.list(zip.entries())) {
                Matcher name = ENTRY.matcher(entry.getName());
                if (!name.matches()) {
                    throw new ZipException("it has the entry " + JsonText.quoted(entry.getName()));
                }
                try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                    create(directory, new Disk(), name.group(1), in, entry.getSize(), false);
                    if (in.getChecksum().getValue() != entry.getCrc()) {
                        throw new ZipException(name.group(1) + " fails its checksum");
                    }
                }
            }
            return directory;
        } catch (IOException e) {
            throw e instanceof ZipException || e instanceof EOFException
                    ? new DamagedException("the backup " + backup + " is damaged or cut short: " + e.getMessage())
                    : new StoreIoException("unpack " + backup, e);
        }
    }

    /** Writes one file of a log's copy, with the directories above it. */
    static void create(
            StoreDirectory directory, Disk disk, String name, InputStream content, long length, boolean durable)
            throws IOException {
        Path file = directory.path().resolve(name);
        List<Path> parents = new ArrayList<>();
        for (Path parent = requireNonNull(file.getParent());
                parent.startsWith(directory.path());
                parent = requireNonNull(parent.getParent())) {
            parents.add(0, parent);
        }
        for (Path parent : parents) {
            directory.access().createDirectory(parent);
        }
        try (NewFile out = new NewFile(disk, file, directory.access())) {
            copy(content, length, out);
            out.keep();
        }
        if (durable) {
            disk.sync(file);
            for (Path parent : parents) {
                disk.syncDirectory(parent);
            }
        }
    }

    private static void copy(InputStream in, long length, OutputStream out) throws IOException {
        byte[] buffer = new byte[256 << 10];
        for (long left = length; left > 0; left -= buffer.length) {
            int wanted = (int) Math.min(left, buffer.length);
            if (in.readNBytes(buffer, 0, wanted) < wanted) {
                throw new EOFException("a file ends early");
            }
            out.write(buffer, 0, wanted);
        }
    }
}
