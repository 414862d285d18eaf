package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.compactor.merge.OpenConflict;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A selection of a store's open conflicts, from {@link Store#openConflicts}. Each call reads the store afresh. */
public final class Conflicts {
    private final Store store;
    private final Predicate<OpenConflict> filter;

    Conflicts(Store store, @Nullable String collection, Set<String> keys) {
        String pointer =
                collection == null ? null : Pointer.ofCollection(collection).text();
        this.store = store;
        this.filter = open -> (keys.isEmpty() || keys.contains(open.key()))
                && (pointer == null || pointer.equals(open.collection().text()));
    }

    /** Returns the conflicts. The stream is lazy: a conflict's values are read only when the stream reaches it. */
    public Stream<Conflict> stream() {
        StoreReader reader = store.reader();
        Document document = new Document(reader.current());
        StoreDirectory directory = reader.directory();
        return OpenConflict.all(document.view())
                .filter(filter)
                .map(open -> new Conflict(
                        Pointer.collectionName(open.collection().text()),
                        open.key(),
                        open.fields(),
                        open.reason(),
                        text(open.wanted(document)),
                        text(open.current(document)),
                        open.kept().isEmpty()
                                ? directory.file()
                                : directory.kept().resolve(open.kept()),
                        open.acceptCommand(directory.file())));
    }

    /** Applies the changes that were held back, in one transaction, and returns how many conflicts that settled. */
    public long accept() {
        return settle(true);
    }

    /** Forgets the conflicts and leaves the records as they are. Returns how many conflicts that settled. */
    public long dismiss() {
        return settle(false);
    }

    private long settle(boolean accept) {
        List<Operation> steps = OpenConflict.all(store.reader().currentAfterLook())
                .filter(filter)
                .map(open -> open.settle(accept))
                .toList();
        return store.write(steps, WriteOptions.none()).results().stream()
                .filter(Result.Done.class::isInstance)
                .count();
    }

    private static Optional<String> text(byte @Nullable [] json) {
        return Optional.ofNullable(json).map(bytes -> new String(bytes, UTF_8));
    }
}
