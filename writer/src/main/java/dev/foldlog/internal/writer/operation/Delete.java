package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.writer.edit.BlindWrite;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes a record, if there is one.
 *
 * @param reportMissing whether the result must be {@link Result.Absent} if there was no record. Finding that out means
 *     loading state, which a plain delete otherwise avoids.
 */
public record Delete(Target target, boolean reportMissing) implements Operation {
    @Override
    public List<?> asked() {
        return List.of("delete", target.collection(), target.key());
    }

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        target.check(document);
        return document.delete(Cause.DELETE, target.collection(), target.key(), target.reach(DocumentEditor.Reach.NONE))
                ? new Result.Done()
                : new Result.Absent();
    }

    @Override
    public @Nullable Event blindEvent(Layout layout) {
        return target.ifVersion() == Target.ANY && !reportMissing
                ? BlindWrite.delete(Cause.DELETE, layout, target.collection(), target.key())
                : null;
    }
}
