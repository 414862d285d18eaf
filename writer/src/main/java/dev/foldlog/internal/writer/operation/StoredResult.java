package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.format.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Result} as it is remembered for a request id: {@code {"found","version","value"}}. This form does not name
 * the type of the result, so it takes the operation to read it back: see {@link Operation#recall}.
 *
 * @param version of a record; for a claim, the time at which its queue next wakes
 */
public record StoredResult(
        boolean found, long version, @Nullable Json value) {

    public static StoredResult of(Result result) {
        byte[] json = result.json();
        Json value = json == null ? null : Json.of(json);
        if (result instanceof Result.Leased leased) {
            return new StoredResult(!leased.items().isEmpty(), leased.nextWakeMillis(), value);
        }
        boolean missed = result instanceof Result.Absent
                || (result instanceof Result.Written written && !written.existed())
                || (result instanceof Result.Enqueued enqueued && !enqueued.added());
        return new StoredResult(!missed, result.version(), value);
    }

    public static StoredResult decode(Json json) {
        return new StoredResult(
                json.require("found").isTrue(), json.require("version").longValue(), json.get("value"));
    }

    public Json encode() {
        Json json = Json.object().with("found", found).with("version", version);
        return value == null ? json : json.with("value", value);
    }

    /** Reads this as the result of a plain read or write. */
    public Result plain() {
        return value != null
                ? new Result.Read(value.toBytes(), version)
                : found ? new Result.Done() : new Result.Absent();
    }
}
