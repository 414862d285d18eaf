package dev.foldlog.internal.typed;

import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import tools.jackson.databind.ObjectMapper;

/** Maps one type to a record's compact JSON and back. {@code byte[]} stands for that JSON itself. */
public interface Codec<T> {
    Codec<byte[]> RAW = new RawCodec();

    byte[] encode(T value);

    T decode(String key, byte[] json);

    /**
     * Returns {@code stored} with the changes that a function made to its decoded value. Fields that the type does not
     * know, and the spelling of all that the function left alone, are kept.
     */
    byte[] update(String key, byte[] stored, UnaryOperator<T> change);

    /** Returns the codec of a class. The mapper is only asked for if it is needed, since it takes long to load. */
    @SuppressWarnings("unchecked")
    static <T> Codec<T> of(Class<T> type, Supplier<ObjectMapper> mapper) {
        return type == byte[].class ? (Codec<T>) RAW : new JacksonCodec<>(mapper.get(), type);
    }
}
