package dev.foldlog.internal.projector.entry;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** An iterator that is written as one method, which returns null at the end. */
public abstract class Lookahead<T> implements Iterator<T> {
    private @Nullable T next;
    private boolean ended;

    protected abstract @Nullable T advance();

    /** Returns the items that {@code mapper} does not turn into null. */
    public static <S, T> Iterator<T> map(Iterator<S> source, NullableMapper<S, T> mapper) {
        return new Lookahead<>() {
            @Override
            protected @Nullable T advance() {
                T mapped = null;
                while (mapped == null && source.hasNext()) {
                    mapped = mapper.apply(source.next());
                }
                return mapped;
            }
        };
    }

    /** Maps an item, or drops it. */
    public interface NullableMapper<S, T> {
        @Nullable
        T apply(S item);
    }

    @Override
    public final boolean hasNext() {
        if (next == null && !ended) {
            next = advance();
            ended = next == null;
        }
        return !ended;
    }

    @Override
    public final T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        T item = requireNonNull(next);
        next = null;
        return item;
    }
}
