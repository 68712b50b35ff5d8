package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Column;
import dev.tidewater.column.StructColumn;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** A column of the input, or a field of a struct in it. Neither is copied. */
final class ColumnRef extends Expression {
    private final List<String> path;
    private final Location location;

    private record Location(List<Integer> indexes, Types.NestedField field) {}

    ColumnRef(Schema input, List<String> path) {
        this(path, locate(input, path));
    }

    private ColumnRef(List<String> path, Location location) {
        super(location.field().type());
        this.path = path;
        this.location = location;
    }

    /** The field, which is optional if it or any struct around it is. */
    Types.NestedField field() {
        return location.field();
    }

    boolean isTopLevel() {
        return path.size() == 1;
    }

    @Override
    Column evaluate(Rows rows) {
        List<Integer> indexes = location.indexes();
        Column column = rows.batch().columns().get(indexes.get(0));
        for (int i = 1; i < indexes.size(); i++) {
            column = ((StructColumn) column).fields().get(indexes.get(i));
        }
        return column;
    }

    @Override
    String describe() {
        return "column '" + String.join(".", path) + "' (" + Schemas.describe(type()) + ")";
    }

    private static Location locate(Schema input, List<String> path) {
        List<Integer> indexes = new ArrayList<>(List.of(Formula.indexOf(input.columns(), path.get(0))));
        Types.NestedField field = input.columns().get(indexes.get(0));
        for (String name : path.subList(1, path.size())) {
            if (!field.type().isStructType()) {
                throw new PipelineException("'" + field.name() + "' is of type " + Schemas.describe(field.type())
                        + ", not a struct, so it has no field '" + name + "'");
            }
            List<Types.NestedField> fields = field.type().asStructType().fields();
            int index = Formula.indexOf(fields, name);
            indexes.add(index);
            field = field.isOptional() ? fields.get(index).asOptional() : fields.get(index);
        }
        return new Location(indexes, field);
    }
}
