package dev.foldlog.internal.compactor.rows;

import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.order.Placed;
import org.jspecify.annotations.Nullable;

/**
 * The records that stand in one order in a saved text: the items of a JSON container, or all the commands of a TDL file. A
 * row is named by an offset in the text. Not thread-safe.
 */
public interface Rows {
    /** The offset after the last row. */
    int END = -1;

    /** What {@link #skip} gives for a row that is not spelled as the record is. */
    int DIFFERS = -2;

    /**
     * What a row is, without its value.
     *
     * @param key null if the collection's keys are not in the file, or if the row lacks its key
     * @param tooLarge whether it is a container that no record can hold, and so must become a collection
     */
    record Row(String pointer, @Nullable String key, int next, boolean tooLarge) {}

    int first();

    /** Returns the next row's offset if this one is byte for byte how a record would be written. It parses nothing. */
    int skip(int row, Placed record);

    Row read(int row);

    /** Returns the row as the log would store it. Of a collection, only the surroundings are noted. */
    Spelling spelling(int row, boolean isCollection);

    /** Returns the row's value as compact JSON. */
    byte[] value(int row);

    /** Returns whether the row is a container that can hold a collection of this shape. */
    boolean fits(int row, Shape shape);
}
