package dev.tidewater.iceberg.internal.write;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.value.Names;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Finds each of a table's columns in the input, by name at every depth, and arranges batches to suit. */
public final class SchemaMatch {
    private final List<Field> fields;
    private final Schema fileSchema;
    private final @Nullable Column[] converted;

    /**
     * A field as files hold it, and where its values come from.
     *
     * @param source the index of the input field, or {@link Names#ABSENT}
     */
    private record Field(NestedField written, int source, Conversion conversion) {
        void append(List<Column> inputs, int row, Column target) {
            if (source == Names.ABSENT) {
                InternalValues.append(target, written.writeDefault());
            } else {
                conversion.append(inputs.get(source), row, target);
            }
        }
    }

    private SchemaMatch(List<Field> fields) {
        this.fields = fields;
        this.fileSchema = new Schema(written(fields));
        this.converted = new Column[fields.size()];
    }

    /** Matches, or throws a {@link PipelineException} that names the column and the way out. */
    public static SchemaMatch of(Schema input, Schema table) {
        return new SchemaMatch(matchFields(input.columns(), table.columns(), ""));
    }

    /** The table's schema, less absent columns of types that cannot be written. */
    public Schema fileSchema() {
        return fileSchema;
    }

    /** Returns the columns of the file schema, valid until the next call. Those that already fit are not copied. */
    public List<Column> arrange(Batch batch) {
        List<Column> columns = new ArrayList<>(fields.size());
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            boolean fits = field.source != Names.ABSENT && field.conversion == Conversion.NONE;
            columns.add(fits ? batch.columns().get(field.source) : convert(i, batch));
        }
        return columns;
    }

    private Column convert(int index, Batch batch) {
        Field field = fields.get(index);
        Column column = converted[index];
        if (column == null) {
            column = Column.of(field.written.type());
            converted[index] = column;
        }
        // An absent column is the same in every row, so the last batch's rows serve again.
        column.truncate(field.source == Names.ABSENT ? Math.min(column.size(), batch.size()) : 0);
        for (int row = column.size(); row < batch.size(); row++) {
            try {
                field.append(batch.columns(), row, column);
            } catch (ArithmeticException e) {
                throw batch.badRecord(row, String.valueOf(e.getMessage()));
            }
        }
        return column;
    }

    private static List<Field> matchFields(List<NestedField> inputs, List<NestedField> columns, String prefix) {
        int[] sources = findSources(inputs, columns, prefix);
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            NestedField column = columns.get(i);
            String path = prefix + column.name();
            if (sources[i] != Names.ABSENT) {
                fields.add(matchField(inputs.get(sources[i]).type(), sources[i], column, path));
            } else if (column.isRequired() && column.writeDefault() == null) {
                throw new PipelineException("column '" + path + "' (" + describe(column.type()) + ") is required, has"
                        + " no write-default, and is not in the input. Add it to the pipeline, or make it optional.");
            } else if (isWritable(column.type())) {
                // Left out of the file, it would read as its initial-default.
                fields.add(new Field(column, Names.ABSENT, Conversion.NONE));
            }
        }
        return fields;
    }

    private static int[] findSources(List<NestedField> inputs, List<NestedField> columns, String prefix) {
        if (inputs.isEmpty()) {
            throw new PipelineException("the input has no fields" + (prefix.isEmpty() ? "" : " in '" + prefix + "*'"));
        }
        int[] sources = new int[columns.size()];
        Arrays.fill(sources, Names.ABSENT);
        ToIntFunction<String> indexes = Names.indexesOf(columns);
        for (int i = 0; i < inputs.size(); i++) {
            NestedField input = inputs.get(i);
            int column = indexes.applyAsInt(input.name());
            if (column == Names.ABSENT) {
                throw new PipelineException("the table has no column '" + prefix + input.name() + "' ("
                        + describe(input.type()) + ") among "
                        + columns.stream().map(NestedField::name).toList()
                        + ". Add it to the table, or rename it or leave it out in the pipeline.");
            }
            if (sources[column] != Names.ABSENT) {
                throw new PipelineException("both '" + prefix
                        + inputs.get(sources[column]).name() + "' and '" + prefix + input.name()
                        + "' match column '" + prefix + columns.get(column).name() + "'. Leave one out.");
            }
            sources[column] = i;
        }
        return sources;
    }

    private static Field matchField(Type from, int source, NestedField column, String path) {
        Type to = column.type();
        if (from.isNestedType() && from.typeId() == to.typeId()) {
            List<NestedField> inputs = from.asNestedType().fields();
            List<NestedField> columns = to.asNestedType().fields();
            List<Field> children =
                    to.isStructType() ? matchFields(inputs, columns, path + ".") : matchInOrder(inputs, columns, path);
            NestedField written =
                    NestedField.from(column).ofType(rebuild(to, children)).build();
            return new Field(written, source, nested(to, inputs.size(), children));
        }
        if (!to.isNestedType() && !isWritable(to)) {
            throw new PipelineException("column '" + path + "' is of type " + to + ", which cannot be written. Leave"
                    + " it out in the pipeline.");
        }
        Conversion widening = Widening.between(from, to, path);
        if (widening == null) {
            throw new PipelineException("column '" + path + "' is " + describe(from) + " in the input and "
                    + describe(to) + " in the table, and converting it could change values. Cast it in the pipeline,"
                    + " or change the table.");
        }
        return new Field(column, source, widening);
    }

    private static List<Field> matchInOrder(List<NestedField> inputs, List<NestedField> columns, String path) {
        List<Field> children = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            NestedField column = columns.get(i);
            children.add(matchField(inputs.get(i).type(), i, column, path + "." + column.name()));
        }
        return children;
    }

    private static Conversion nested(Type type, int inputCount, List<Field> children) {
        boolean fits = inputCount == children.size();
        for (int i = 0; i < children.size(); i++) {
            fits &= children.get(i).source == i && children.get(i).conversion == Conversion.NONE;
        }
        if (fits) {
            return Conversion.NONE;
        }
        if (type.isStructType()) {
            return (source, row, target) -> {
                appendRow(children, ((StructColumn) source).fields(), row, ((StructColumn) target).fields());
                ((StructColumn) target).endRow();
            };
        }
        return (source, row, target) -> {
            RepeatedColumn runs = (RepeatedColumn) source;
            for (int entry = runs.start(row); entry < runs.end(row); entry++) {
                appendRow(children, runs.children(), entry, ((RepeatedColumn) target).children());
            }
            ((RepeatedColumn) target).endRow();
        };
    }

    private static void appendRow(List<Field> fields, List<Column> sources, int row, List<Column> targets) {
        for (int i = 0; i < fields.size(); i++) {
            fields.get(i).append(sources, row, targets.get(i));
        }
    }

    private static Type rebuild(Type type, List<Field> children) {
        if (type.isStructType()) {
            return Types.StructType.of(written(children));
        }
        NestedField first = children.get(0).written;
        if (type.isListType()) {
            return first.isOptional()
                    ? Types.ListType.ofOptional(first.fieldId(), first.type())
                    : Types.ListType.ofRequired(first.fieldId(), first.type());
        }
        NestedField value = children.get(1).written;
        return value.isOptional()
                ? Types.MapType.ofOptional(first.fieldId(), value.fieldId(), first.type(), value.type())
                : Types.MapType.ofRequired(first.fieldId(), value.fieldId(), first.type(), value.type());
    }

    private static List<NestedField> written(List<Field> fields) {
        List<NestedField> written = new ArrayList<>();
        for (Field field : fields) {
            written.add(field.written);
        }
        return written;
    }

    private static boolean isWritable(Type type) {
        if (type.isNestedType()) {
            List<NestedField> children = type.asNestedType().fields();
            return !children.isEmpty() && children.stream().allMatch(child -> isWritable(child.type()));
        }
        return switch (type.typeId()) {
            case VARIANT, GEOMETRY, GEOGRAPHY, UNKNOWN -> false;
            default -> true;
        };
    }

    private static String describe(Type type) {
        return isWritable(type) ? Schemas.describe(type) : type.toString();
    }
}
