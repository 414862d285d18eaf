package dev.foldlog.internal.log.disk;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The file operations whose order decides what survives a crash. Tests override them to lose power, fill the disk or
 * fail an fsync. None is disturbed by an interrupt of the calling thread.
 */
public class Disk {
    private static final boolean WINDOWS = File.separatorChar == '\\';

    public void sync(Path file, Flush flush) throws IOException {
        flush.run();
    }

    public final void sync(Path file) throws IOException {
        try (AsynchronousFileChannel descriptor = AsynchronousFileChannel.open(file, WINDOWS ? WRITE : READ)) {
            sync(file, Flush.of(descriptor));
        }
    }

    public void syncDirectory(Path directory) throws IOException {
        if (!WINDOWS) {
            try (AsynchronousFileChannel descriptor = AsynchronousFileChannel.open(directory, READ)) {
                descriptor.force(true);
            }
        }
    }

    /** Writes at the file's current position. */
    public void write(Path file, RandomAccessFile descriptor, byte[] bytes, int from, int length) throws IOException {
        descriptor.write(bytes, from, length);
    }

    public void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    /**
     * Returns a text that changes when the machine restarts or the file is replaced by a copy. Data that was never
     * synced can be trusted only while this text stays the same.
     */
    public String epoch(Path file) throws IOException {
        return Machine.bootId() + identity(file);
    }

    /** Deletes a file, or a directory with all it holds. It is no error if there is none. */
    public static void deleteTree(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path child : list(path)) {
                deleteTree(child);
            }
        }
        Files.deleteIfExists(path);
    }

    /** Lists a directory, sorted by name. A missing directory counts as empty. */
    public static List<Path> list(Path directory) throws IOException {
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
            stream.forEach(children::add);
        } catch (NoSuchFileException e) {
            return List.of();
        }
        Collections.sort(children);
        return children;
    }

    /** Returns a text that differs between this file and any other that later takes its path. */
    public static String identity(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return attributes.fileKey() != null
                ? attributes.fileKey().toString()
                : file.toRealPath() + "@" + attributes.creationTime();
    }
}
