package dev.foldlog.internal.log.disk;

import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file being written for the first time. Unless {@link #keep} is called, closing deletes it. */
public final class NewFile extends OutputStream {
    private final Disk disk;
    private final Path path;
    private final RandomAccessFile descriptor;
    private boolean kept;

    /** Creates the file, with its final permissions before it holds any data. */
    public NewFile(Disk disk, Path path, Access access) throws IOException {
        this(disk, path, access, path);
    }

    /**
     * Creates the file at {@code staging}, and moves it to {@code path} once it has its permissions. This is for a
     * directory in which other users could open the file before then.
     */
    public NewFile(Disk disk, Path path, Access access, Path staging) throws IOException {
        this.disk = disk;
        this.path = path;
        access.createFile(staging);
        if (!staging.equals(path)) {
            Files.move(staging, path);
        }
        this.descriptor = new RandomAccessFile(path.toFile(), "rw");
    }

    /** Writes a whole new file and syncs it. */
    public static void write(Disk disk, Path path, Access access, byte[] content) throws IOException {
        try (NewFile file = new NewFile(disk, path, access)) {
            file.write(content);
            file.sync();
            file.keep();
        }
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte});
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        // The JDK copies each write to native memory, so large ones go in parts.
        for (int done = 0; done < length; ) {
            int part = Math.min(length - done, 1 << 20);
            disk.write(path, descriptor, bytes, from + done, part);
            done += part;
        }
    }

    public void sync() throws IOException {
        disk.sync(path);
    }

    public void keep() {
        kept = true;
    }

    @Override
    public void close() throws IOException {
        descriptor.close();
        if (!kept) {
            Files.deleteIfExists(path);
        }
    }
}
