package dev.foldlog.internal.log.transaction;

import dev.foldlog.internal.base.bytes.ByteSource;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a sized field that usually has the same bytes as the last time, and then returns the same decoded object. */
final class RepeatedField<T> {
    private final Function<byte[], T> decoder;
    private byte[] lastBytes = {};
    private @Nullable T last;

    RepeatedField(Function<byte[], T> decoder) {
        this.decoder = decoder;
    }

    T read(byte[] bytes, ByteSource in) {
        int from = in.skip(in.readVarint());
        if (last == null || !Arrays.equals(bytes, from, in.position(), lastBytes, 0, lastBytes.length)) {
            byte[] field = Arrays.copyOfRange(bytes, from, in.position());
            last = decoder.apply(field);
            lastBytes = field;
        }
        return last;
    }
}
