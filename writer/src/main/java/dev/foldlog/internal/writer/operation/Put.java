package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.writer.edit.BlindWrite;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets a record. */
public record Put(Target target, byte[] value) implements Operation {
    @Override
    public List<?> asked() {
        return List.of("put", target.collection(), target.key(), value);
    }

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        target.check(document);
        document.put(Cause.PUT, target.collection(), target.key(), value, target.reach(DocumentEditor.Reach.NONE));
        return new Result.Done();
    }

    @Override
    public @Nullable Event blindEvent(Layout layout) {
        return target.ifVersion() == Target.ANY
                ? BlindWrite.put(Cause.PUT, layout, target.collection(), target.key(), value)
                : null;
    }

    @Override
    public int weightBytes() {
        return value.length;
    }
}
