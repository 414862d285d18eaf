package dev.foldlog.internal.compactor.publish;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.projector.checkpoint.Checkpoints;
import java.io.IOException;

/** The files beside the log that say how far it once reached. */
public final class Witnesses {
    private Witnesses() {}

    /** Returns a handle on a store's log, which takes a log that ends before these files do for damaged. */
    public static LogReader openLog(StoreDirectory directory, LogOptions options) {
        return new LogReader(directory, options, () -> highestSeq(directory));
    }

    /** Returns the highest seq that was on disk when a publish note or a checkpoint was made. */
    private static long highestSeq(StoreDirectory directory) {
        try {
            return Math.max(PublishNotes.read(directory).highestSeq(), Checkpoints.highestSeq(directory));
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.checkpoints(), e);
        }
    }
}
