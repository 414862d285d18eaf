package dev.foldlog.internal.api.typed;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.JsonValidator;
import java.util.function.UnaryOperator;

/** Passes JSON through. It copies, so that a caller's array is never the store's. */
final class RawCodec implements RecordCodec<byte[]> {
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
}
