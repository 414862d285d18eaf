package dev.foldlog.internal.compactor.intake;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.compactor.publish.FileStamp;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.compactor.publish.ReplacedFiles;
import dev.foldlog.internal.compactor.publish.RightsFollower;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells, by one stat, that nothing has been saved since the last time that all saves were dealt with. Thread-safe. */
public final class FileWatch {
    private record Stamped(Path file, @Nullable FileStamp stamp) {}

    private final StoreDirectory directory;
    private final Path file;
    private volatile @Nullable List<Stamped> settled;

    FileWatch(StoreDirectory directory) {
        this.directory = directory;
        this.file = directory.file();
    }

    public boolean isSettled() {
        return isSettled(null);
    }

    /**
     * Returns whether nothing has been saved. With {@code rights}, it also returns false if the file had a chmod or
     * chown that the log has not followed yet, which the same stat shows.
     */
    public boolean isSettled(@Nullable RightsFollower rights) {
        List<Stamped> known = settled;
        try {
            for (int i = 0; known != null && i < known.size(); i++) {
                FileStamp now = FileStamp.of(known.get(i).file);
                if (!FileStamp.sameVersion(known.get(i).stamp, now)
                        || (i == 0 && now != null && rights != null && !rights.hasFollowed(now))) {
                    return false;
                }
            }
            return known != null;
        } catch (IOException e) {
            throw new StoreIoException("read " + file, e);
        }
    }

    /**
     * Settles the watch and returns true if the publish notes know the file's stamp and no replaced file is being
     * watched. That is so after any ordinary publish, and the file need not be read.
     */
    public boolean settleIfKnown() {
        try {
            FileStamp stamp = FileStamp.of(file);
            boolean known = stamp != null
                    && PublishNotes.read(directory).explain(stamp) != null
                    && new ReplacedFiles(directory).list().isEmpty();
            settled = known ? List.of(new Stamped(file, stamp)) : null;
            return known;
        } catch (IOException e) {
            throw new StoreIoException("read " + file, e);
        }
    }

    /**
     * Returns the stamps of the replaced files that are watched. Call this before reading them, so that a write during
     * the reading is noticed next time.
     */
    Map<Path, @Nullable FileStamp> stampsOf(List<ReplacedFiles.Watched> replaced) throws IOException {
        Map<Path, @Nullable FileStamp> stamps = new HashMap<>();
        for (ReplacedFiles.Watched watched : replaced) {
            stamps.put(watched.file(), FileStamp.of(watched.file()));
        }
        return stamps;
    }

    /**
     * Remembers the stamps of the files that were just dealt with. If the file could still change without getting a new
     * stamp, the watch stays unsettled, so that the file is looked at again.
     */
    void settle(Finding canonical, Map<Path, @Nullable FileStamp> replaced) {
        FileStamp stamp = null;
        if (canonical instanceof Finding.Known known) {
            stamp = known.version().stamp();
        } else if (canonical instanceof Finding.Saved saved && saved.fingerprint() != 0) {
            stamp = saved.version().stamp();
        } else if (canonical instanceof Unreadable unreadable && unreadable.isFinished()) {
            stamp = unreadable.version().stamp();
        } else if (!(canonical instanceof Finding.Missing)) {
            settled = null;
            return;
        }
        List<Stamped> stamps = new ArrayList<>(List.of(new Stamped(file, stamp)));
        replaced.forEach((path, its) -> stamps.add(new Stamped(path, its)));
        settled = stamps;
    }
}
