package dev.foldlog.internal.compactor.rows;

import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.order.Placed;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a saved text that share one order: the items of a JSON container, or all the commands of a TDL file. A
 * row is identified by an offset in the text. Not thread-safe.
 */
public interface Rows {
    /** Stands for the next row's offset when there are no more rows. */
    int END = -1;

    /** What {@link #skip} gives for a row that is not spelled as the record is. */
    int DIFFERS = -2;

    /**
     * What a row is, without its value.
     *
     * @param pointer the row's collection
     * @param key null if the collection's keys are not in the file, or if the row lacks its key
     * @param next the offset of the next row, or {@link #END}
     * @param tooLarge whether the row is a container that no record can hold, and so must become a collection
     */
    record Row(String pointer, @Nullable String key, int next, boolean tooLarge) {}

    int first();

    /**
     * Returns the next row's offset if this row is, byte for byte, how the record would be written; otherwise {@link
     * #DIFFERS}. This is the fast path for unchanged rows, which it does not parse.
     */
    int skip(int row, Placed record);

    Row read(int row);

    /**
     * Returns the row as the log would store it. For a collection, that is only the text around its value, since its
     * items are records of their own.
     */
    Spelling spelling(int row, boolean isCollection);

    /** Returns the row's value as compact JSON. */
    byte[] value(int row);

    /** Returns whether the row is a container that can hold a collection of this shape. */
    boolean fits(int row, Shape shape);
}
