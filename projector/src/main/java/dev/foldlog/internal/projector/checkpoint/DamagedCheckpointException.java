package dev.foldlog.internal.projector.checkpoint;

import java.nio.file.Path;

/** A checkpoint failed its checksum. Users never see this: the log is replayed instead. */
public final class DamagedCheckpointException extends RuntimeException {
    private final transient Path file;

    DamagedCheckpointException(Path file) {
        super(file + " is damaged");
        this.file = file;
    }

    public Path file() {
        return file;
    }
}
