package dev.foldlog.internal.operation;

import dev.foldlog.internal.document.BlindWrite;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.layout.Layout;
import dev.foldlog.internal.transaction.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets a record. */
public record Put(Target target, byte[] value) implements Operation {
    @Override
    public List<?> asked() {
        return List.of("put", target.collection(), target.key(), value);
    }

    @Override
    public Result apply(Document document, long nowMillis) {
        target.check(document);
        document.put("put", target.collection(), target.key(), value, target.reach(Document.Reach.NONE));
        return Result.DONE;
    }

    @Override
    public @Nullable Event blindEvent(Layout layout) {
        return target.ifVersion() == Target.ANY
                ? BlindWrite.put("put", layout, target.collection(), target.key(), value)
                : null;
    }

    @Override
    public int weightBytes() {
        return value.length;
    }
}
