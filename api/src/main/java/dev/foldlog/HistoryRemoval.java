package dev.foldlog;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.store.Cursors;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.compactor.retain.Erasure;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** The two ways to destroy history: pruning what is old, and erasing one record. */
final class HistoryRemoval {
    private HistoryRemoval() {}

    /** Drops the transactions before a seq. */
    static void prune(OpenStore store, long beforeSeq, boolean force) {
        StoreReader reader = store.reader();
        long baseSeq = Math.min(beforeSeq - 1, reader.head());
        Cursors.clearWayTo(store, baseSeq, force);
        if (baseSeq >= 1) {
            store.compactor().retain(retention -> {
                retention.prune(baseSeq, reader.settings().origin());
                return true;
            });
        }
    }

    static Erased erase(OpenStore store, Pointer collection, String key) {
        StoreReader reader = store.reader();
        if (reader.directory().isOnCluster()) {
            throw new InvalidInputException(
                    "a store on Kafka cannot erase, since the topic and other hosts keep the record; stop the other hosts, run `foldlog init --leave-kafka`, erase, move onto a new topic, and delete the old topic and the other copies");
        }
        Erasure.Removed report = store.compactor()
                .retain(retention ->
                        retention.erase(collection, key, reader.settings().origin()));
        List<Path> setAside = setAside(reader.directory());
        if (report.events() == 0
                && report.rewritten().isEmpty()
                && report.deleted().isEmpty()) {
            throw new NotFoundException("the history has no record " + collection.describeRecord(key)
                    + ", so nothing was erased"
                    + setAside.stream()
                            .map(path -> "; " + Erased.warningAbout(path))
                            .collect(Collectors.joining()));
        }
        return new Erased(List.copyOf(report.seqs()), report.rewritten(), report.deleted(), setAside);
    }

    private static List<Path> setAside(StoreDirectory directory) {
        String prefix = directory.file().getFileName() + ".replaced-";
        try {
            return Disk.list(directory.parent()).stream()
                    .filter(sibling -> sibling.getFileName().toString().startsWith(prefix))
                    .toList();
        } catch (IOException e) {
            throw new StoreIoException("list " + directory.parent(), e);
        }
    }
}
