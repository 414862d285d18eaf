package dev.foldlog.internal.compactor.share;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Holder;
import dev.foldlog.internal.log.lock.JobLock;
import java.io.IOException;
import java.time.Duration;

/**
 * The signal that a job wants all other writers to wait. It is a field of the control file, so that each commit can
 * check it without reading {@code FILE.lock}.
 */
final class ExclusiveJob {
    /** The signal while no exclusive job runs. */
    static final long NONE = 0;

    private ExclusiveJob() {}

    static void signal(LogReader log, long token) {
        try {
            Control.openForWriting(log.directory(), log.options().disk()).set(Control.Field.EXCLUSIVE_JOB, token);
        } catch (IOException e) {
            throw new StoreIoException("write to " + log.directory().path(), e);
        }
    }

    static long token(LogReader log) {
        return log.get(Control.Field.EXCLUSIVE_JOB);
    }

    static void awaitEnd(StoreDirectory directory, Duration timeout) {
        Patience patience = new Patience(timeout);
        while (JobPass.runningJob(directory).filter(Holder::isExclusive).isPresent()) {
            if (!patience.pause()) {
                throw patience.timedOut(directory.jobLock(), JobLock.describeHolder(directory));
            }
        }
    }
}
