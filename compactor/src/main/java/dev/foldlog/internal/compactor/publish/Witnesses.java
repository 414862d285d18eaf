package dev.foldlog.internal.compactor.publish;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.projector.checkpoint.Checkpoints;
import java.io.IOException;

/** The files beside the log that say how far it once reached. */
public final class Witnesses {
    private Witnesses() {}

    /** Returns the highest seq that was on disk when a publish note or a checkpoint was made. */
    public static long highestSeq(StoreDirectory directory) {
        try {
            return Math.max(PublishNotes.read(directory).highestSeq(), Checkpoints.highestSeq(directory));
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.checkpoints(), e);
        }
    }
}
