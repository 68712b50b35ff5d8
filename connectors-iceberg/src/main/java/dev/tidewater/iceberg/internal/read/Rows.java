package dev.tidewater.iceberg.internal.read;

import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import java.io.Closeable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a piece of a split, in rising order of position, read a batch at a time. */
interface Rows extends Closeable {
    /**
     * Reads on, and returns the columns of the rows that it found, which may be none; or null at the end.
     *
     * @param positions empty; takes each row's position in its file
     */
    @Nullable
    List<Column> next(LongColumn positions);
}
