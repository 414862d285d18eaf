package dev.foldlog.internal.compactor.audit;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.checkpoint.Checkpoints;
import dev.foldlog.internal.projector.checkpoint.DamagedCheckpointException;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.requests.RequestDays;
import dev.foldlog.internal.projector.requests.RequestIds;
import dev.foldlog.internal.projector.state.FoldedState;
import dev.foldlog.internal.projector.state.Sandbox;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks one checkpoint against a replay of the log.
 *
 * @param stored the state that this checkpoint and those before it hold
 * @param timeMillis when its last transaction was logged
 */
record CheckpointCheck(Path file, FoldedState stored, long timeMillis) {
    /** Tests the checksums of the checkpoints in use, and returns a check for each, oldest first. */
    static List<CheckpointCheck> all(StoreDirectory directory) throws IOException {
        List<Checkpoint> chain = new ArrayList<>();
        List<CheckpointCheck> checks = new ArrayList<>();
        for (Path file : Checkpoints.chain(directory, Long.MAX_VALUE, Set.of())) {
            try {
                Checkpoint checkpoint = Checkpoints.open(directory, file);
                checkpoint.verify();
                chain.add(checkpoint);
                checks.add(new CheckpointCheck(
                        file, new Sandbox(chain).view(), checkpoint.last().tip().timeMillis()));
            } catch (DamagedCheckpointException e) {
                throw new DamagedException(
                        e.getMessage() + "; `foldlog compact " + directory.file() + "` makes it again from the log");
            } catch (NoSuchFileException e) {
                break; // A writer has merged it into a newer checkpoint since the listing.
            }
        }
        return checks;
    }

    void against(FoldedState replayed) {
        Set<String> collections = stored.collections();
        collections.addAll(replayed.collections());
        // A checkpoint drops the replies of expired days, which a replay still has.
        collections.removeIf(collection -> RequestIds.expired(collection, timeMillis));
        collections.removeIf(RequestDays.dropped(replayed.scan(Hidden.REPLY_DAYS.collection(), 0)));
        if (!collections.stream().allMatch(collection -> agrees(collection, replayed))) {
            throw new DamagedException(
                    file + " is not what the log gives at seq " + stored.seq() + "; delete it, and it is made again");
        }
    }

    /** Each record is both scanned and looked up by its key, so that the checkpoint's index is checked too. */
    private boolean agrees(String collection, FoldedState replayed) {
        Iterator<Entry> expected = replayed.scan(collection, 0);
        for (Entry entry : stored.all(collection)) {
            if (!expected.hasNext()
                    || !same(entry, expected.next())
                    || !same(entry, stored.get(collection, entry.key()))) {
                return false;
            }
        }
        return !expected.hasNext() && stored.size(collection) == replayed.size(collection);
    }

    private static boolean same(Entry a, @Nullable Entry b) {
        return b != null
                && a.key().equals(b.key())
                && a.version() == b.version()
                && a.position() == b.position()
                && Arrays.equals(a.value(), b.value());
    }
}
