package dev.foldlog.internal.api.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.Conflict;
import dev.foldlog.internal.compactor.merge.OpenConflict;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.request.Request;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists and settles what outside edits did not get. */
public final class Conflicts {
    private Conflicts() {}

    public static List<Conflict> list(StoreReader reader, Predicate<OpenConflict> filter, long most) {
        Document document = new Document(reader.current());
        return OpenConflict.all(document.view())
                .filter(filter)
                .limit(most)
                .map(open -> new Conflict(
                        Pointer.collectionName(open.collection().text()),
                        open.key(),
                        open.fields(),
                        open.reason(),
                        text(open.wanted(document)),
                        text(open.current(document)),
                        open.kept().isEmpty()
                                ? reader.directory().file()
                                : reader.directory().kept().resolve(open.kept()),
                        open.acceptCommand(reader.directory().file())))
                .toList();
    }

    /** Returns how many were still open. */
    public static long settle(OpenStore store, Predicate<OpenConflict> filter, boolean accept) {
        List<Operation> steps = OpenConflict.all(store.reader().currentAfterLook())
                .filter(filter)
                .map(open -> open.settle(accept))
                .toList();
        return store.write(new Request(steps, store.reader().settings().origin(), null)).results().stream()
                .filter(Result.Done.class::isInstance)
                .count();
    }

    private static Optional<String> text(byte @Nullable [] json) {
        return Optional.ofNullable(json).map(bytes -> new String(bytes, UTF_8));
    }
}
