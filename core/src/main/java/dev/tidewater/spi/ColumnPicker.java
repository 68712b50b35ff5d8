package dev.tidewater.spi;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.internal.transform.Cast;
import dev.tidewater.value.Names;
import dev.tidewater.value.Schemas;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Takes one column of each batch by its name, as a wanted type. One thread uses it. */
public final class ColumnPicker {
    private final int index;
    private final @Nullable Stage cast;

    /**
     * Finds the column by the rule of {@link Names}. One of another type is converted as by SQL's {@code CAST}.
     *
     * @param user who wants the column, for errors
     * @throws PipelineException if there is no such column, or no such cast
     */
    public ColumnPicker(Schema input, String name, Type type, Object user) {
        this.index = indexOf(input, name, user);
        String wanted = Schemas.describe(type);
        boolean same = Schemas.describe(input.columns().get(index).type()).equals(wanted);
        this.cast = same ? null : new Cast(name, wanted).bind(input);
    }

    /**
     * Returns the index of the column that this name means.
     *
     * @throws PipelineException if there is none
     */
    public static int indexOf(Schema input, String name, Object user) {
        int index = Names.indexOf(input.columns(), name);
        if (index == Names.ABSENT) {
            throw new PipelineException(
                    user + " needs a column '" + name + "', but the rows have " + Schemas.describe(input));
        }
        return index;
    }

    /** Returns the column, which is lent until the next call. */
    public Column pick(Batch batch) {
        return (cast == null ? batch : cast.apply(batch)).columns().get(index);
    }
}
