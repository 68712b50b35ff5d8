package dev.tidewater.internal.transform;

import dev.tidewater.BadRecordException;
import dev.tidewater.Mapper;
import dev.tidewater.PipelineException;
import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.internal.expression.Texts;
import dev.tidewater.spi.Stage;
import dev.tidewater.value.Schemas;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Passes a string column through a user's function.
 *
 * @param column null for the only string column
 * @param origin how the plan speaks of the function
 */
public record MapText(@Nullable String column, Factory functions, String origin) implements Transform {
    /** Gives each task its function. */
    public interface Factory extends Supplier<Mapper<String, String>>, Serializable {}

    @Override
    public Stage bind(Schema input) {
        int index = Formula.quoting(toString(), () -> indexIn(input));
        return new Mapping(input, index, functions.get());
    }

    @Override
    public String toString() {
        return "mapText " + (column == null ? "" : column + " ") + "with " + origin;
    }

    private int indexIn(Schema input) {
        List<Types.NestedField> fields = input.columns();
        if (column != null) {
            int index = Formula.indexOf(fields, column);
            if (!isString(fields.get(index))) {
                throw new PipelineException("column '" + column + "' is of type "
                        + Schemas.describe(fields.get(index).type()) + ", not string");
            }
            return index;
        }
        List<Types.NestedField> strings =
                fields.stream().filter(MapText::isString).toList();
        if (strings.size() != 1) {
            throw new PipelineException("there are " + strings.size() + " string columns in " + Schemas.describe(input)
                    + (strings.isEmpty() ? "" : ". Name one: mapText(column, function)"));
        }
        return fields.indexOf(strings.get(0));
    }

    private static boolean isString(Types.NestedField field) {
        return field.type().typeId() == Type.TypeID.STRING;
    }

    private static final class Mapping implements UserFaults.RowStage {
        private final Schema schema;
        private final int index;
        private final Mapper<String, String> function;
        private final BytesColumn output = (BytesColumn) Column.of(Types.StringType.get());
        private final Picker kept = new Picker();

        Mapping(Schema schema, int index, Mapper<String, String> function) {
            this.schema = schema;
            this.index = index;
            this.function = function;
        }

        @Override
        public Schema schema() {
            return schema;
        }

        @Override
        public Batch applyRejecting(Batch input, Consumer<BadRecordException> rejects) {
            BytesColumn texts = (BytesColumn) input.columns().get(index);
            output.clear();
            kept.clear();
            UserFaults.forEachRow("mapText", input, rejects, row -> {
                if (map(texts, row)) {
                    kept.pick(row);
                }
            });
            return kept.replacing(input, index, output, schema);
        }

        private boolean map(BytesColumn texts, int row) throws Exception {
            if (texts.isNull(row)) {
                output.appendNull();
                return true;
            }
            String result = function.apply(Texts.get(texts, row));
            if (result != null) {
                Texts.append(output, result);
            }
            return result != null;
        }
    }
}
