package dev.foldlog.internal.api.typed;

import java.util.function.UnaryOperator;

/** Maps one type to a record's checked, compact JSON and back. {@code byte[]} stands for that JSON itself. */
public interface RecordCodec<T> {
    RecordCodec<byte[]> RAW = new RawCodec();

    byte[] encode(T value);

    T decode(String key, byte[] json);

    /**
     * Returns {@code stored} with the changes that a function made to its decoded value. Fields that the type does not
     * know, and the spelling of all that the function left alone, are kept; see {@link CarryOver}.
     */
    byte[] update(String key, byte[] stored, UnaryOperator<T> change);
}
