package dev.foldlog.internal.projector.state;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.checkpoint.CheckpointWriter;
import dev.foldlog.internal.projector.entry.Layer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A checkpoint that only this process uses, which keeps state out of the heap. */
final class Spill {
    private Spill() {}

    /** Returns a checkpoint that needs no temporary file, for layers that are known to be small. */
    static Checkpoint inHeap(List<Layer> layers, long firstSeq, Bookmark last) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            CheckpointWriter.write(out, layers, firstSeq, last);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Checkpoint(out.toByteArray());
    }

    /** The file is private to its owner, and unlinked as soon as it is mapped. */
    static Checkpoint write(List<Layer> layers, long firstSeq, Bookmark last) {
        try {
            Path file = Files.createTempFile("foldlog-", ".spill");
            try (OutputStream out = Files.newOutputStream(file)) {
                CheckpointWriter.write(out, layers, firstSeq, last);
                return new Checkpoint(file);
            } finally {
                if (!file.toFile().delete()) {
                    file.toFile().deleteOnExit();
                }
            }
        } catch (IOException e) {
            throw new StoreIoException("write a temporary file in " + System.getProperty("java.io.tmpdir"), e);
        }
    }
}
