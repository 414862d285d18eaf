package dev.foldlog.internal.api.typed;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.JsonValidator;
import java.util.function.UnaryOperator;

/** Maps one type to a record's checked, compact JSON and back. {@code byte[]} stands for that JSON itself. */
public interface RecordCodec<T> {
    /** Passes JSON through. It copies, so that a caller's array is never the store's. */
    RecordCodec<byte[]> RAW = new RecordCodec<>() {
        @Override
        public byte[] encode(byte[] value) {
            return JsonValidator.record("the value", value);
        }

        @Override
        public byte[] decode(String key, byte[] json) {
            return json.clone();
        }

        @Override
        public byte[] update(String key, byte[] stored, UnaryOperator<byte[]> change) {
            return encode(requireNonNull(change.apply(decode(key, stored)), "an update must return a value"));
        }
    };

    byte[] encode(T value);

    T decode(String key, byte[] json);

    /**
     * Returns {@code stored} with the changes that a function made to its decoded value. Fields that the type does not
     * know, and the spelling of all that the function left alone, are kept; see {@link CarryOver}.
     */
    byte[] update(String key, byte[] stored, UnaryOperator<T> change);
}
