package dev.foldlog.internal.writer.operation;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * What one operation has to tell.
 *
 * @param value what was read or computed, if anything
 * @param version of the record that was read
 */
public record Result(boolean found, byte @Nullable [] value, long version) {
    public static final Result DONE = new Result(true, null, 0);
    public static final Result MISSING = new Result(false, null, 0);

    /** Returns the value of an operation that always gives one, unless this is a remembered reply that lacks it. */
    public byte[] requireValue() {
        if (value == null) {
            throw new InvalidInputException(
                    "this request id was already used, so nothing was written; its first reply has been erased, or was to another kind of request");
        }
        return value;
    }

    public Json encode() {
        Json json = Json.object().with("found", found).with("version", version);
        return value == null ? json : json.with("value", Json.of(value));
    }

    public static Result decode(Json json) {
        Json value = json.get("value");
        return new Result(
                json.require("found").isTrue(),
                value == null ? null : value.toBytes(),
                json.require("version").longValue());
    }
}
