package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonValidator;
import dev.foldlog.internal.projector.diff.Diff;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One difference between two states. Taken in order, the differences between two snapshots form an RFC 6902 patch of
 * the whole document.
 *
 * @param path a JSON Pointer to the value that differs. It names the elements of an array by index, not by key.
 * @param before the JSON that was there, or nothing if the value was added
 * @param after the JSON that is there now, or nothing if the value was removed
 */
public record Difference(String path, Optional<String> before, Optional<String> after) {
    /**
     * Returns the differences between two JSON values, such as the values of two {@link Change}s to one record. Null
     * means that there is no value.
     */
    public static List<Difference> between(@Nullable String before, @Nullable String after) {
        List<Difference> differences = new ArrayList<>();
        Diff.between(parse(before), parse(after), step -> differences.add(of(step)));
        return differences;
    }

    /** Returns this as one operation of an RFC 6902 patch, in JSON. */
    public String asPatchStep() {
        Json step = Json.object()
                .with("op", before.isEmpty() ? "add" : after.isEmpty() ? "remove" : "replace")
                .with("path", path);
        after.ifPresent(value -> step.with("value", Json.literal(value)));
        return step.toString();
    }

    private static @Nullable Json parse(@Nullable String json) {
        return json == null ? null : Json.of(JsonValidator.record("the value", json.getBytes(UTF_8)));
    }

    static Difference of(Diff.PatchStep step) {
        return new Difference(
                step.path(),
                Optional.ofNullable(step.before()).map(Json::toString),
                Optional.ofNullable(step.after()).map(Json::toString));
    }
}
