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

    /** With {@code rights}, the same stat also tells whether they have yet to follow a chmod or chown. */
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

    /** Settles at once if the file is a noted version and no replaced one is watched, as after any ordinary publish. */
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

    /** Returns the stamps of the replaced files that are watched, to be taken before they are read. */
    Map<Path, @Nullable FileStamp> stampsOf(List<ReplacedFiles.Watched> replaced) throws IOException {
        Map<Path, @Nullable FileStamp> stamps = new HashMap<>();
        for (ReplacedFiles.Watched watched : replaced) {
            stamps.put(watched.file(), FileStamp.of(watched.file()));
        }
        return stamps;
    }

    /** Says what has been dealt with. What may yet change under the same stamp is looked at again. */
    void settle(Finding canonical, Map<Path, @Nullable FileStamp> replaced) {
        FileStamp stamp = null;
        if (canonical instanceof Finding.Known known) {
            stamp = known.version().stamp();
        } else if (canonical instanceof Finding.Saved saved && saved.fingerprint() != 0) {
            stamp = saved.version().stamp();
        } else if (canonical instanceof Unreadable unreadable && unreadable.kind() != Unreadable.Kind.UNFINISHED) {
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
