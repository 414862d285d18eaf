package dev.foldlog.internal.operation;

import dev.foldlog.internal.document.BlindWrite;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.layout.Layout;
import dev.foldlog.internal.transaction.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes a record, if there is one.
 *
 * @param reportMissing whether the result must say if there was none, which takes loading state
 */
public record Delete(Target target, boolean reportMissing) implements Operation {
    @Override
    public List<?> asked() {
        return List.of("delete", target.collection(), target.key());
    }

    @Override
    public Result apply(Document document, long nowMillis) {
        target.check(document);
        return document.delete("delete", target.collection(), target.key(), target.reach(Document.Reach.NONE))
                ? Result.DONE
                : Result.MISSING;
    }

    @Override
    public @Nullable Event blindEvent(Layout layout) {
        return target.ifVersion() == Target.ANY && !reportMissing
                ? BlindWrite.delete("delete", layout, target.collection(), target.key())
                : null;
    }
}
