package dev.foldlog.internal.log.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The directory {@code FILE.foldlog}: where each of its parts is, and which format they are in. */
public record StoreDirectory(Path path) {
    public static final String SUFFIX = ".foldlog";
    public static final int FORMAT_VERSION = 2;

    private static final Pattern FORMAT_LINE = Pattern.compile("foldlog (\\d{1,9})\\s*");

    private static final DateTimeFormatter KEPT_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    public static StoreDirectory beside(Path file) {
        return new StoreDirectory(file.resolveSibling(file.getFileName() + SUFFIX));
    }

    /** Returns the canonical file. */
    public Path file() {
        String name = path.getFileName().toString();
        return path.resolveSibling(
                name.endsWith(SUFFIX) ? name.substring(0, name.length() - SUFFIX.length()) : name + ".file");
    }

    public Path parent() {
        return requireNonNull(path.getParent());
    }

    public Path format() {
        return path.resolve("format");
    }

    public Path log() {
        return path.resolve("log");
    }

    public Path archive() {
        return path.resolve("archive");
    }

    public Path control() {
        return path.resolve("control");
    }

    public Path guard() {
        return path.resolve("guard");
    }

    public Path appendLock() {
        return path.resolve("append.lock");
    }

    public Path jobLock() {
        return path.resolveSibling(file().getFileName() + ".lock");
    }

    /**
     * Returns the file that exists while a restore replaces the store. It stops others from creating a new store in the
     * moment when there is none.
     */
    public Path restoreMark() {
        return path.resolveSibling(path.getFileName() + "-restoring");
    }

    public Path checkpoints() {
        return path.resolve("checkpoints");
    }

    /**
     * Returns the file that names the store's Kafka topic. While it exists, only transactions from that topic are
     * appended.
     */
    public Path cluster() {
        return path.resolve("cluster");
    }

    public boolean isOnCluster() {
        return cluster().toFile().exists();
    }

    public Path published() {
        return path.resolve("published");
    }

    public Path kept() {
        return path.resolve("kept");
    }

    /** Returns the file that stops writes once damage has been found, until a repair. */
    public Path damageMark() {
        return path.resolve("damaged");
    }

    /** Copies a stream into {@code kept/}, durably, and returns where. */
    public Path keep(Disk disk, String name, String reason, Instant now, InputStream content) throws IOException {
        access().createDirectory(kept());
        Path copy = newKept(name, reason, now);
        try (NewFile out = new NewFile(disk, copy, access())) {
            content.transferTo(out);
            out.sync();
            out.keep();
        }
        disk.syncDirectory(kept());
        return copy;
    }

    /** Copies a file into {@code kept/}, durably, and returns where. */
    public Path keep(Disk disk, Path file, String name, String reason, Instant now) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return keep(disk, name, reason, now, in);
        }
    }

    /** Returns an unused path in {@code kept/}, of the form {@code STEM.REASON.TIME.EXTENSION}. */
    public Path newKept(String name, String reason, Instant now) {
        int dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
        for (Instant time = now; ; time = time.plusMillis(1)) {
            Path candidate = kept().resolve(
                            name.substring(0, dot) + "." + reason + "." + KEPT_TIME.format(time) + name.substring(dot));
            if (!Files.exists(candidate)) {
                return candidate;
            }
        }
    }

    /** Returns the access that new files in the directory get. */
    public Access access() throws IOException {
        return Access.of(path);
    }

    /** Creates an empty file with the directory's access, unless it exists. Several processes may try at once. */
    public void createIfMissing(Path file) throws IOException {
        if (!present(file)) {
            try {
                access().createFile(file);
            } catch (FileAlreadyExistsException expected) {
                // Another process has just created the file.
            }
        }
    }

    /**
     * Returns whether there is a log.
     *
     * @throws InvalidInputException if a newer foldlog wrote it
     * @throws DamagedException if the log is missing although it once existed, or the format file is unreadable
     */
    public boolean exists() {
        try {
            // The control file is made after the log, so it is checked first. In the other order, a store that is being
            // created could seem to have lost its log.
            boolean wasUsed = present(control())
                    || (present(archive()) && !Disk.list(archive()).isEmpty());
            boolean hasLog = present(log());
            if (!hasFormat() && hasLog) {
                throw damaged(format() + " does not name a format version");
            }
            if (wasUsed && !hasLog) {
                throw damaged(log() + " is missing");
            }
            return hasLog;
        } catch (IOException e) {
            throw new StoreIoException("open " + path, e);
        }
    }

    /**
     * Returns whether the directory names a format.
     *
     * @throws InvalidInputException if it is a newer one
     */
    public boolean hasFormat() throws IOException {
        return formatVersion() >= 0;
    }

    /**
     * Returns the format that the directory names, or -1 if it names none.
     *
     * @throws InvalidInputException if it is a newer one
     */
    public int formatVersion() throws IOException {
        Matcher version =
                FORMAT_LINE.matcher(present(format()) ? new String(Files.readAllBytes(format()), ISO_8859_1) : "");
        if (version.matches() && Integer.parseInt(version.group(1)) > FORMAT_VERSION) {
            throw new InvalidInputException(path + " is in format " + version.group(1)
                    + ", and this foldlog reads up to format " + FORMAT_VERSION + "; upgrade foldlog");
        }
        return version.matches() ? Integer.parseInt(version.group(1)) : -1;
    }

    /**
     * Makes git ignore everything in the directory. Nothing is synced or locked, because every writer checks this again
     * when it opens the store, and racing writers write the same bytes.
     */
    public void hideFromGit() throws IOException {
        Path ignore = path.resolve(".gitignore");
        createIfMissing(ignore);
        if (!Files.readAllLines(ignore, ISO_8859_1).contains("*")) {
            Files.writeString(ignore, "*\n");
        }
    }

    /** Replaces the format file in one step, so that a reader never finds half of it. */
    public void writeFormat(Disk disk) throws IOException {
        Path draft = path.resolve("format.new");
        Files.deleteIfExists(draft);
        NewFile.write(disk, draft, access(), ("foldlog " + FORMAT_VERSION + "\n").getBytes(UTF_8));
        disk.rename(draft, format());
    }

    public DamagedException damaged(String what) {
        return new DamagedException(what + "; run `foldlog repair " + file() + "` to see what can be saved");
    }

    /** Refuses a place where writers could not share a memory map, or could not rename over the file. */
    public void requireUsablePlace() {
        if (MountTable.read().isMountPoint(file())) {
            throw new StoreIoException("cannot write " + file()
                    + ": it is a mount point of its own, which no rename can replace; mount its directory instead");
        }
        // The directory may be a mount of its own, or a link to another disk.
        for (Path place : Files.isDirectory(path) ? List.of(parent(), path) : List.of(parent())) {
            Filesystem filesystem = Filesystem.of(place);
            String unfit = filesystem.whyMapsAreNotShared();
            if (unfit != null) {
                throw new StoreIoException("cannot write " + file() + ": it is on " + unfit + " (" + filesystem.type()
                        + "), which cannot carry the memory map that writers share; move it to a local disk, or in a"
                        + " container to a named volume");
            }
        }
    }

    /** Unlike {@link Files#exists}, this does not take "permission denied" for "no". */
    private static boolean present(Path entry) throws IOException {
        try {
            Files.readAttributes(entry, BasicFileAttributes.class);
            return true;
        } catch (NoSuchFileException e) {
            return false;
        }
    }
}
