package dev.foldlog.internal.writer.operation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Json;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one operation tells its caller. */
public sealed interface Result {

    /** The operation took effect, and has nothing more to tell. */
    record Done() implements Result {}

    /** The operation found nothing to read, delete or change. */
    record Absent() implements Result {}

    /** The record that a get found. */
    record Read(byte[] value, long version) implements Result {
        @Override
        public byte[] json() {
            return value;
        }
    }

    /**
     * What a write found and what it left, both read under the append lock.
     *
     * @param existed whether the record was there before
     * @param version of the record afterwards; 0 if it was deleted, or if a store of format 1 remembered this result
     */
    record Written(boolean existed, long version) implements Result {}

    /** The number that an increment left, as the exact JSON text that was stored. */
    record Sum(String number) implements Result {
        public BigDecimal decimal() {
            return new BigDecimal(number);
        }

        @Override
        public byte[] json() {
            return number.getBytes(UTF_8);
        }
    }

    /** The key of an item. {@code added} is false if the queue already had an item with that key. */
    record Enqueued(String key, boolean added) implements Result {
        @Override
        public byte[] json() {
            return Json.string(key).toBytes();
        }
    }

    /**
     * The items that a claim leased, oldest first. There may be none.
     *
     * @param nextWakeMillis when the next lease or delay in the queue may end, or 0 if no item waits for one
     */
    record Leased(List<LeasedItem> items, long nextWakeMillis) implements Result {
        @Override
        public byte[] json() {
            ByteSink out = new ByteSink(512).put('[');
            for (LeasedItem item : items) {
                item.writeJson(out.putAscii(out.size() > 1 ? "," : ""));
            }
            return out.put(']').finish();
        }
    }

    /** How many dead items a redrive made ready again. */
    record Redriven(long count) implements Result {
        @Override
        public byte[] json() {
            return Json.number(count).toBytes();
        }
    }

    /** The request repeats an earlier one, whose remembered results an erasure has removed. */
    record Redacted() implements Result {}

    /** Returns the version of the record that this result describes, or 0 if it gives none. */
    default long version() {
        return 0;
    }

    /** Returns the result's value as the protocol and remembered replies spell it, or null if it has none. */
    default byte @Nullable [] json() {
        return null;
    }

    /**
     * Returns this result as the type that its operation gives.
     *
     * @throws InvalidInputException if it is of another type, which only a remembered reply can be
     */
    default <R extends Result> R as(Class<R> type) {
        if (!type.isInstance(this)) {
            throw new InvalidInputException("this request id was already used, so nothing was written; its first reply"
                    + " has been erased, or was to another kind of request");
        }
        return type.cast(this);
    }
}
