package dev.foldlog.internal.compact;

import dev.foldlog.internal.lock.JobLock;
import dev.foldlog.internal.publish.EditIntake;

/** The job lock in hand. The file is current when it starts, and is published again before it ends. */
public final class HeldJob implements AutoCloseable {
    private final Compactor compactor;
    private final JobLock lock;
    private final JobPass pass;
    private boolean succeeded;

    HeldJob(Compactor compactor, JobLock lock, JobPass pass) {
        this.compactor = compactor;
        this.lock = lock;
        this.pass = pass;
    }

    public JobPass pass() {
        return pass;
    }

    /** See {@link JobLock#running}. */
    public void running(long commandPid) {
        lock.running(commandPid);
    }

    /** Vouches for whatever the job did to the file, so that all of it applies, deletions included. */
    public void succeeded() {
        succeeded = true;
    }

    @Override
    public void close() {
        try (lock) {
            compactor.endJob(succeeded ? pass.startNote() : EditIntake.NO_JOB);
        }
    }
}
