package dev.foldlog.internal.compactor.compact;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.NewFile;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.checkpoint.CheckpointWriter;
import dev.foldlog.internal.projector.checkpoint.Checkpoints;
import dev.foldlog.internal.projector.checkpoint.DamagedCheckpointException;
import dev.foldlog.internal.projector.entry.Layer;
import dev.foldlog.internal.projector.range.RangeLayer;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.writer.commit.Appender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Writes the store's checkpoints. Only one process does so at a time, and the others switch to the files that it wrote.
 */
final class Checkpointer {
    /** The most log that a closing writer leaves for the next process to replay. */
    private static final long SHORT_TAIL_BYTES = 256 << 10;

    /**
     * After a checkpoint of a long range, the next one waits this many times as long as that took. The longer the next
     * range is, the more of its writes are overwritten within it, and those cost almost nothing.
     */
    private static final int REST_FACTOR = 3;

    private static final Duration LONGEST_REST = Duration.ofSeconds(5);

    private final StoreDirectory directory;
    private final LogReader log;
    private final Projector projector;
    private final Appender writer;
    private long checkpointedAtBytes;
    private long restUntilNanos = System.nanoTime();

    /** Where the last checkpoint of a long range ends, or 0 if there was none since a publish last became due. */
    private long leaptToSeq;

    private long writtenToSeq;

    Checkpointer(LogReader log, Projector projector, Appender writer) {
        this.directory = log.directory();
        this.log = log;
        this.projector = projector;
        this.writer = writer;
    }

    /** Checkpoints if this handle has appended enough since the last time, and any rest is over. */
    void tick() {
        if (System.nanoTime() - restUntilNanos >= 0) {
            ifDue();
        }
    }

    /** Checkpoints if enough was appended, even during a rest, because a publish is about to need that state. */
    void beforePublish() {
        leaptToSeq = 0;
        ifDue();
    }

    /**
     * Returns the seq that a publish in the background should show. Under a stream of writes that is the end of the
     * checkpoint just made. To show later writes, the publish would have to fold them, and the next checkpoint again.
     */
    long seqToPublish() {
        return leaptToSeq > 0 ? leaptToSeq : log.acknowledgedSeq();
    }

    /** Returns where the last checkpoint that this handle wrote ends, or 0. */
    long writtenToSeq() {
        return writtenToSeq;
    }

    /** Checkpoints what other handles have appended, if that is much and the publish did not just do so. */
    void afterPublish() {
        if (leaptToSeq == 0) {
            checkpoint(Projector.checkpointBytes());
        }
    }

    /** Checkpoints if this handle has appended enough since the last time. */
    void ifDue() {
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
        if (material == null) {
            return Long.MAX_VALUE;
        }
        long startNanos = System.nanoTime();
        try (RangeLayer range = material.rest() == null ? null : material.rest().get()) {
            if (material.tailBytes() + (range == null ? 0 : range.logBytes()) < tailBytes) {
                return Long.MAX_VALUE;
            }
            if (range == null) {
                return write(material, material.layers(), material.last());
            }
            List<Layer> layers = new ArrayList<>(material.layers());
            layers.add(range);
            long lastSeq = write(material, layers, range.last());
            leaptToSeq = lastSeq == range.last().seq() ? lastSeq : 0;
            long now = System.nanoTime();
            restUntilNanos = now + Math.min(REST_FACTOR * (now - startNanos), LONGEST_REST.toNanos());
            return lastSeq;
        } catch (DamagedCheckpointException e) {
            projector.discard(e);
            return 0;
        } catch (NotFoundException rewritten) {
            projector.forget();
            return 0;
        }
    }

    private long write(Projector.Material material, List<Layer> layers, Bookmark last) throws IOException {
        List<Checkpoint> shared = material.shared();
        int from = Math.min(shared.size(), Checkpoints.mergeAllFrom(layers));
        long firstSeq = from == 0 ? 1 : shared.get(from - 1).last().seq() + 1;
        if (last.seq()
                <= (shared.isEmpty() ? 0 : shared.get(shared.size() - 1).last().seq())) {
            return Long.MAX_VALUE;
        }
        writer.sync();
        if (log.cuts() != material.cuts()) {
            return 0;
        }
        directory.access().createDirectory(directory.checkpoints());
        Files.deleteIfExists(temporary());
        Path target = Checkpoints.path(directory, firstSeq, last.seq());
        Disk disk = log.options().disk();
        try (NewFile out = new NewFile(disk, temporary(), directory.access())) {
            CheckpointWriter.write(out, layers.subList(from, layers.size()), firstSeq, last);
            out.sync();
            disk.rename(temporary(), target);
        }
        projector.trust(target);
        writtenToSeq = last.seq();
        return last.seq();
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
