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

/** What users can declare about the others who write the file. Either means that a save starts from the current file. */
public enum Sharing {
    /** They all take {@code FILE.lock}, and so foldlog's writes take it too. */
    OTHERS_LOCK("othersLock"),

    /** None rewrites the file from memory. */
    HAND_EDITS("handEdits");

    private final String key;

    Sharing(String key) {
        this.key = key;
    }

    public boolean isDeclaredIn(View view) {
        Entry declared = view.get(Hidden.SETTINGS.collection(), key);
        return declared != null && Json.of(declared.value()).isTrue();
    }

    /** The layout is set again with it, since that is the one change which every writer notices without loading state. */
    public Operation declare(boolean holds) {
        return (document, nowMillis) -> {
            if (isDeclaredIn(document.view()) != holds) {
                document.add(Event.put(
                        Cause.INIT,
                        Hidden.SETTINGS.collection(),
                        key,
                        Boolean.toString(holds).getBytes(UTF_8)));
                document.add(
                        Layout.setEnvelope(Cause.INIT, document.view().layout().envelope()));
            }
            return new Result.Done();
        };
    }
}
