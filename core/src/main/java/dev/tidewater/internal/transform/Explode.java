package dev.tidewater.internal.transform;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.spi.Stage;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Makes a row of each element of a list, or of each entry of a map, as a struct of key and value.
 *
 * @param outer whether a row with none gives one row with a null
 */
public record Explode(String column, boolean outer) implements Transform {
    private static final long PIECE_BYTES = 4 << 20;
    private static final long MOST_BYTES_KEPT_WHOLE = 64 << 20;
    private static final String TOO_LARGE =
            "its rows would take over 64 MiB, which is the most for one record where there are dead letters";

    public Explode {
        Objects.requireNonNull(column, "column");
    }

    @Override
    public Stage bind(Schema input) {
        return Formula.quoting(toString(), () -> {
            int index = Formula.indexOf(input.columns(), column);
            List<Types.NestedField> fields = new ArrayList<>(input.columns());
            fields.set(index, exploded(fields.get(index)));
            return new Exploding(Projection.schemaOf(fields), index, outer);
        });
    }

    @Override
    public String toString() {
        return (outer ? "explodeOuter " : "explode ") + column;
    }

    private Types.NestedField exploded(Types.NestedField field) {
        Type type = field.type();
        if (!type.isListType() && !type.isMapType()) {
            throw new PipelineException(
                    "'" + column + "' is of type " + Schemas.describe(type) + ", not a list or a map");
        }
        Type element = type.isListType()
                ? type.asListType().elementType()
                : Types.StructType.of(type.asMapType().fields());
        return Types.NestedField.optional(field.fieldId(), field.name(), element, field.doc());
    }

    /** About how many bytes these rows take. */
    private static long bytes(Column column, int from, int to) {
        long bytes = (long) Long.BYTES * (to - from);
        if (column instanceof BytesColumn values) {
            bytes += values.start(to) - values.start(from);
        } else if (column instanceof RepeatedColumn runs) {
            for (Column child : runs.children()) {
                bytes += bytes(child, runs.start(from), runs.start(to));
            }
        } else if (column instanceof StructColumn struct) {
            for (Column field : struct.fields()) {
                bytes += bytes(field, from, to);
            }
        }
        return bytes;
    }

    private static final class Exploding implements Stage {
        private final Schema schema;
        private final int index;
        private final boolean outer;
        private final Column elements;
        private final Picker parents = new Picker();
        private final int[] oneRow = new int[1];

        Exploding(Schema schema, int index, boolean outer) {
            this.schema = schema;
            this.index = index;
            this.outer = outer;
            this.elements = Column.of(schema.columns().get(index).type());
        }

        @Override
        public Schema schema() {
            return schema;
        }

        @Override
        public Batch apply(Batch input) {
            return explode(input, Long.MAX_VALUE, piece -> {}, null);
        }

        // The other columns are copied for every element, so the whole could be the square of the input's size.
        @Override
        public Batch apply(Batch input, Consumer<Batch> earlier) {
            return explode(input, PIECE_BYTES, earlier, null);
        }

        @Override
        public Batch apply(Batch input, Consumer<Batch> earlier, Consumer<BadRecordException> rejects) {
            return explode(input, PIECE_BYTES, earlier, rejects);
        }

        /** Hands over each piece that is full, and returns the rest. Where there are rejects, no record is cut. */
        private Batch explode(
                Batch input, long pieceBytes, Consumer<Batch> full, @Nullable Consumer<BadRecordException> rejects) {
            RepeatedColumn runs = (RepeatedColumn) input.columns().get(index);
            long bytes = begin();
            int recordEnd = 0;
            for (int row = 0; row < input.size(); row++) {
                if (rejects != null && row == recordEnd) {
                    long recordBytes = 0;
                    while (recordEnd < input.size()
                            && input.offsets().get(recordEnd) == input.offsets().get(row)) {
                        recordBytes += copiedBytes(input, recordEnd) * (runs.end(recordEnd) - runs.start(recordEnd));
                        recordEnd++;
                    }
                    if (recordBytes > MOST_BYTES_KEPT_WHOLE) {
                        rejects.accept(input.badRecord(row, TOO_LARGE));
                        row = recordEnd - 1;
                        continue;
                    }
                    if (bytes >= pieceBytes) {
                        full.accept(parents.replacing(input, index, elements, schema));
                        bytes = begin();
                    }
                }
                if (outer && runs.start(row) == runs.end(row)) {
                    elements.appendNull();
                    parents.pick(row);
                }
                long copied = copiedBytes(input, row);
                for (int element = runs.start(row); element < runs.end(row); element++) {
                    if (rejects == null && bytes >= pieceBytes) {
                        full.accept(parents.replacing(input, index, elements, schema));
                        bytes = begin();
                    }
                    append(runs.children(), element);
                    parents.pick(row);
                    bytes += copied;
                }
            }
            return parents.replacing(input, index, elements, schema);
        }

        private long begin() {
            elements.clear();
            parents.clear();
            return 0;
        }

        private long copiedBytes(Batch input, int row) {
            long bytes = Long.BYTES;
            for (int i = 0; i < input.columns().size(); i++) {
                bytes += i == index ? 0 : bytes(input.columns().get(i), row, row + 1);
            }
            return bytes;
        }

        private void append(List<Column> children, int element) {
            oneRow[0] = element;
            if (children.size() == 1) {
                elements.appendRows(children.get(0), oneRow, 0, 1);
            } else {
                StructColumn entries = (StructColumn) elements;
                Columns.appendRows(entries.fields(), children, oneRow, 0, 1);
                entries.endRow();
            }
        }
    }
}
