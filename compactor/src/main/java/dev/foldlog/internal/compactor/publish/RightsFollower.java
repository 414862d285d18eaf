package dev.foldlog.internal.compactor.publish;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.disk.Access;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/**
 * Passes a chmod or chown of the file on to the store's directory, without waiting for a publish. Otherwise the log
 * could stay readable to someone who may no longer read the file. Thread-safe.
 */
public final class RightsFollower {
    private final StoreDirectory directory;
    private volatile FileStamp.@Nullable Rights followed;

    public RightsFollower(StoreDirectory directory) {
        this.directory = directory;
    }

    /** Returns whether the log already has the rights in this stamp of the canonical file. It makes no system call. */
    public boolean hasFollowed(FileStamp stamp) {
        FileStamp.Rights last = followed;
        return last != null && last.sameAs(stamp.rights());
    }

    /** Gives the log the rights that the file has now. */
    public synchronized void follow() {
        try {
            FileStamp stamp = FileStamp.of(directory.file());
            if (stamp != null && !hasFollowed(stamp)) {
                Access.of(directory.file()).applyToTree(directory.path(), false);
                followed = stamp.rights();
            }
        } catch (NoSuchFileException expected) {
            // The store was deleted. The writer will notice that too, and has a clearer message for it.
        } catch (IOException e) {
            throw new StoreIoException("give " + directory.path() + " the access of its file", e);
        }
    }
}
