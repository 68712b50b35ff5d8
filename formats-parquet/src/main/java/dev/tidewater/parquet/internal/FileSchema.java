package dev.tidewater.parquet.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.SchemaElement;

/** An Iceberg schema laid out as Iceberg's specification lays it out in Parquet. */
public final class FileSchema {
    final List<SchemaElement> elements = new ArrayList<>();
    final List<Leaf> leaves = new ArrayList<>();
    final String json;

    private final Schema schema;
    private final Settings settings;
    private final MetricsConfig metrics;

    /** Lays out the schema, or throws a {@link PipelineException} that names the column that prevents it. */
    public FileSchema(Schema schema, Settings settings, MetricsConfig metrics) {
        this.schema = schema;
        this.settings = settings;
        this.metrics = metrics;
        this.json = SchemaParser.toJson(schema);
        if (schema.columns().isEmpty()) {
            throw new PipelineException("A Parquet file needs at least one column");
        }
        elements.add(new SchemaElement("table").setNum_children(schema.columns().size()));
        addFields(schema.columns(), List.of(), List.of(), 0, 0);
    }

    /** Throws unless there is a column for each top-level field. */
    public void checkColumnCount(List<Column> columns) {
        if (columns.size() != schema.columns().size()) {
            throw new IllegalArgumentException(columns.size() + " columns were given for " + schema.asStruct());
        }
    }

    private void addFields(
            List<Types.NestedField> fields, List<Leaf.Step> steps, List<String> path, int definition, int repetition) {
        Set<String> names = new HashSet<>();
        for (int i = 0; i < fields.size(); i++) {
            Types.NestedField field = fields.get(i);
            String fullName = schema.findColumnName(field.fieldId());
            String name = nameInFile(field.name());
            if (!names.add(name)) {
                throw refusal(fullName, "another field is also stored under the name '" + name + "'");
            }
            boolean optional = field.isOptional();
            Leaf.Step step = new Leaf.Step(fullName, i, optional, definition + (optional ? 1 : 0), repetition);
            SchemaElement element = new SchemaElement(name)
                    .setField_id(field.fieldId())
                    .setRepetition_type(optional ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
            elements.add(element);
            addField(field, element, with(steps, step), with(path, name));
        }
    }

    private void addField(Types.NestedField field, SchemaElement element, List<Leaf.Step> steps, List<String> path) {
        Type type = field.type();
        Leaf.Step step = steps.get(steps.size() - 1);
        if (!type.isNestedType()) {
            if (!PhysicalTypes.describe(type, element)) {
                throw refusal(step.name(), "its type is " + type);
            }
            leaves.add(new Leaf(field, element, steps, path, settings, metrics.columnMode(step.name())));
            return;
        }
        List<Types.NestedField> children = type.asNestedType().fields();
        if (children.isEmpty()) {
            throw refusal(step.name(), "it is a struct without fields");
        }
        if (type.isStructType()) {
            element.setNum_children(children.size());
            addFields(children, steps, path, step.definition(), step.repetition());
            return;
        }
        boolean isList = type.isListType();
        element.setNum_children(1)
                .setConverted_type(isList ? ConvertedType.LIST : ConvertedType.MAP)
                .setLogicalType(isList ? LogicalType.LIST(new ListType()) : LogicalType.MAP(new MapType()));
        String group = isList ? "list" : "key_value";
        elements.add(new SchemaElement(group)
                .setRepetition_type(FieldRepetitionType.REPEATED)
                .setNum_children(children.size()));
        addFields(children, steps, with(path, group), step.definition() + 1, step.repetition() + 1);
    }

    // Iceberg escapes names as it does for Avro. Readers find columns by id, but parquet-java splits paths at dots.
    private static String nameInFile(String name) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char character = name.charAt(i);
            if (character != '_' && !Character.isLetterOrDigit(character)) {
                escaped.append("_x").append(Integer.toHexString(character).toUpperCase(Locale.ROOT));
            } else {
                escaped.append(i == 0 && Character.isDigit(character) ? "_" : "")
                        .append(character);
            }
        }
        return escaped.toString();
    }

    private static <T> List<T> with(List<T> list, T last) {
        List<T> longer = new ArrayList<>(list);
        longer.add(last);
        return longer;
    }

    private static PipelineException refusal(String column, String reason) {
        return new PipelineException("Column '" + column + "' cannot be written to Parquet: " + reason);
    }
}
