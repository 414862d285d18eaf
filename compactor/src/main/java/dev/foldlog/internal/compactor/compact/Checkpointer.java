package dev.foldlog.internal.compactor.compact;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.NewFile;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.checkpoint.CheckpointWriter;
import dev.foldlog.internal.projector.checkpoint.Checkpoints;
import dev.foldlog.internal.projector.checkpoint.DamagedCheckpointException;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.writer.commit.Appender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Writes the store's checkpoints. Only one process does so at a time, and the others switch to the files that it wrote.
 */
final class Checkpointer {
    /** The most log that a closing writer leaves for the next process to replay. */
    private static final long SHORT_TAIL_BYTES = 256 << 10;

    private final StoreDirectory directory;
    private final LogReader log;
    private final Projector projector;
    private final Appender writer;
    private long checkpointedAtBytes;

    Checkpointer(LogReader log, Projector projector, Appender writer) {
        this.directory = log.directory();
        this.log = log;
        this.projector = projector;
        this.writer = writer;
    }

    /** Checkpoints if this handle has appended enough since the last time. */
    void tick() {
        long dueBytes = Projector.checkpointBytes() / 2;
        if (writer.writtenBytes() - checkpointedAtBytes > dueBytes) {
            checkpointedAtBytes = writer.writtenBytes();
            checkpoint(dueBytes);
        }
    }

    /** Checkpoints so that the next process to open the store has little to replay. */
    void leaveShortTail() {
        checkpoint(SHORT_TAIL_BYTES);
    }

    /**
     * Checkpoints until less than {@code tailBytes} of the log is left over. Does nothing if another process is
     * checkpointing.
     */
    void checkpoint(long tailBytes) {
        try (Guard guard = Guard.open(directory);
                Guard.Hold hold = guard.tryLock(Guard.Part.CHECKPOINT)) {
            if (hold != null) {
                log.requireInPlace();
                long goal = log.acknowledgedSeq();
                while (writeOne(tailBytes) < goal) {
                    sweep();
                }
                sweep();
            }
        } catch (IOException e) {
            throw new StoreIoException("write a checkpoint in " + directory.checkpoints(), e);
        }
    }

    /** Reads every checkpoint through, so that a damaged one is replaced now rather than when a reader meets it. */
    void scrub() {
        try {
            for (Path file : Checkpoints.files(directory)) {
                try {
                    Checkpoints.open(directory, file).verify();
                } catch (DamagedCheckpointException e) {
                    projector.discard(e);
                } catch (NoSuchFileException e) {
                    // Another process has merged it into a newer checkpoint since the listing.
                }
            }
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.checkpoints(), e);
        }
    }

    /**
     * Writes one checkpoint, and returns its last seq. Returns {@code Long.MAX_VALUE} if none is needed, and 0 if the
     * log was cut or an older checkpoint proved damaged, so that the caller tries again.
     */
    private long writeOne(long tailBytes) throws IOException {
        projector.rebase();
        Projector.Material material = projector.material();
        if (material == null || material.tailBytes() < tailBytes) {
            return Long.MAX_VALUE;
        }
        List<Checkpoint> shared = material.shared();
        int from = Math.min(shared.size(), Checkpoints.mergeFrom(material.layers()));
        long firstSeq = from == 0 ? 1 : shared.get(from - 1).last().seq() + 1;
        long lastSeq = material.last().seq();
        if (firstSeq > lastSeq) {
            return Long.MAX_VALUE;
        }
        writer.sync();
        if (log.cuts() != material.cuts()) {
            return 0;
        }
        directory.access().createDirectory(directory.checkpoints());
        Files.deleteIfExists(temporary());
        Path target = Checkpoints.path(directory, firstSeq, lastSeq);
        Disk disk = log.options().disk();
        try (NewFile out = new NewFile(disk, temporary(), directory.access())) {
            CheckpointWriter.write(
                    out, material.layers().subList(from, material.layers().size()), firstSeq, material.last());
            out.sync();
            disk.rename(temporary(), target);
        } catch (DamagedCheckpointException e) {
            projector.discard(e);
            return 0;
        }
        projector.trust(target);
        return lastSeq;
    }

    /** Deletes the checkpoints that are merged, damaged or half written, and switches the projector to the rest. */
    private void sweep() throws IOException {
        Set<Path> unusable = new HashSet<>(Checkpoints.files(directory));
        unusable.removeIf(file -> !projector.isUnusable(file));
        List<Path> chain = Checkpoints.chain(directory, Long.MAX_VALUE, unusable);
        for (Path file : Checkpoints.files(directory)) {
            // Windows refuses to delete a file that another process has mapped. The next sweep tries again.
            if (!chain.contains(file)) {
                file.toFile().delete();
            }
        }
        Files.deleteIfExists(temporary());
        projector.rebase();
    }

    private Path temporary() {
        return directory.checkpoints().resolve("new");
    }
}
