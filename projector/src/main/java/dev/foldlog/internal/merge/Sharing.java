package dev.foldlog.internal.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.layout.Layout;
import dev.foldlog.internal.operation.Operation;
import dev.foldlog.internal.operation.Result;
import dev.foldlog.internal.operation.SetHidden;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.transaction.Event;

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
        Entry declared = view.get(SetHidden.SETTINGS, key);
        return declared != null && Json.of(declared.value()).isTrue();
    }

    /** The layout is set again with it, since that is the one change which every writer notices without loading state. */
    public Operation declare(boolean holds) {
        return (document, nowMillis) -> {
            if (isDeclaredIn(document.view()) != holds) {
                document.add(Event.put(
                        "init", SetHidden.SETTINGS, key, Boolean.toString(holds).getBytes(UTF_8)));
                document.add(Layout.setEnvelope("init", document.view().layout().envelope()));
            }
            return Result.DONE;
        };
    }
}
