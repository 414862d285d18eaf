package dev.foldlog.internal.api.store;

import dev.foldlog.Erased;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.compactor.audit.Restore;
import dev.foldlog.internal.compactor.retain.Erasure;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.projector.document.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** What changes or moves a store's history, for every interface. */
public final class Custody {
    private Custody() {}

    /** Drops the transactions before a seq, and returns the last one that is pruned. */
    public static long prune(OpenStore store, long beforeSeq, boolean force) {
        StoreReader reader = store.reader();
        long baseSeq = Math.min(beforeSeq - 1, reader.head());
        Cursors.clearWayTo(store, baseSeq, force);
        return baseSeq < 1
                ? reader.log().baseSeq()
                : store.compactor().retain(retention -> {
                    retention.prune(baseSeq, reader.settings().origin());
                    return reader.log().baseSeq();
                });
    }

    public static Erased erase(OpenStore store, Pointer collection, String key) {
        if (store.reader().directory().isOnCluster()) {
            throw new InvalidInputException(
                    "a store on Kafka cannot erase, since the topic and other hosts keep the record; stop the other hosts, run `foldlog init --leave-kafka`, erase, move onto a new topic, and delete the old topic and the other copies");
        }
        Erasure.Report report = store.compactor()
                .retain(retention -> retention.erase(
                        collection, key, store.reader().settings().origin()));
        List<Path> setAside = setAside(store.reader().directory());
        if (report.events() == 0
                && report.rewritten().isEmpty()
                && report.deleted().isEmpty()) {
            throw new NotFoundException("the history has no record " + Document.describe(collection, key)
                    + ", so nothing was erased"
                    + setAside.stream().map(path -> "; " + notReached(path)).collect(Collectors.joining()));
        }
        return new Erased(List.copyOf(report.seqs()), report.rewritten(), report.deleted(), setAside);
    }

    /** Returns the words for a store that a restore has set aside, which no erasure looks into. */
    public static String notReached(Path setAside) {
        return "this did not reach " + setAside + ", which a restore set aside; delete it, or erase there too";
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

    /** Returns where what was at the target has been moved to, if there was anything. */
    public static Optional<Path> restore(Path source, Path file, Settings settings, boolean force) {
        StoreDirectory target = StorePaths.ofFile(file);
        if (target.isOnCluster() && (force || !Files.exists(target.file()))) {
            throw new InvalidInputException(file
                    + " is a host of a Kafka topic, and a restore would cut it off from the others; `foldlog repair` "
                    + "fetches it again, and after `foldlog init --leave-kafka` it can be restored as a local store");
        }
        Optional<Path> aside = Optional.empty();
        try (StoreReader reader = StoreReader.open(source, settings.local())) {
            // A bare directory that is already in its place lacks only its file.
            if (!reader.log().directory().path().equals(target.path()) || Files.exists(target.file())) {
                aside = Restore.rewind(reader.log(), target, force);
            }
        }
        try (OpenStore store = OpenStore.open(file, settings)) {
            store.compactor().compact(false);
        }
        return aside;
    }
}
