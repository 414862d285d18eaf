package dev.foldlog.internal.format.json;

import org.jspecify.annotations.Nullable;

/** JSON Merge Patch, by RFC 7396. */
public final class MergePatch {
    private MergePatch() {}

    /** Returns the result, which may be {@code target} itself, changed. */
    public static Json apply(@Nullable Json target, Json patch) {
        if (!patch.isObject()) {
            return patch;
        }
        Json result = target != null && target.isObject() ? target : Json.object();
        patch.members().forEach((name, change) -> {
            if (change.isNull()) {
                result.members().remove(name);
            } else {
                result.with(name, apply(result.get(name), change));
            }
        });
        return result;
    }
}
