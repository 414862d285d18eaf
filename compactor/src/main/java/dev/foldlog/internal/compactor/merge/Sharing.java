package dev.foldlog.internal.compactor.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;

/**
 * What users can declare about the other programs that write the file. With either declaration, every save counts as
 * made from the current file, and never as stale.
 */
public enum Sharing {
    /** Every other writer takes {@code FILE.lock}, and so foldlog's writes take it too. */
    OTHERS_LOCK("othersLock"),

    /** No program rewrites the file from a copy in its memory. */
    HAND_EDITS("handEdits");

    private final String key;

    Sharing(String key) {
        this.key = key;
    }

    public boolean isDeclaredIn(View view) {
        Entry declared = view.get(Hidden.SETTINGS.collection(), key);
        return declared != null && Json.of(declared.value()).isTrue();
    }

    /**
     * Returns the operation that makes or withdraws this declaration. It also logs the layout again, unchanged, because
     * a new layout is the one change that every writer notices without loading the state.
     */
    public Operation declare(boolean holds) {
        return (document, nowMillis) -> {
            if (isDeclaredIn(document.view()) != holds) {
                byte[] value = Boolean.toString(holds).getBytes(UTF_8);
                document.add(Event.put(Cause.INIT, Hidden.SETTINGS.collection(), key, value));
                document.add(
                        Layout.setEnvelope(Cause.INIT, document.view().layout().envelope()));
            }
            return new Result.Done();
        };
    }
}
