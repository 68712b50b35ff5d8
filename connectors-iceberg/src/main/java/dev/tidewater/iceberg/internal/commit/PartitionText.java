package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.catalog.Identifiers;
import dev.tidewater.value.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Partition specs as users write them: {@code region}, {@code day(ts)}, {@code bucket(16, user.id)}. */
final class PartitionText {
    private static final Pattern CALL = Pattern.compile("(\\w+)\\s*\\((.*)\\)", Pattern.DOTALL);

    private PartitionText() {}

    static PartitionSpec parse(List<String> fields, Schema schema) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        for (String text : fields) {
            try {
                for (String field : Identifiers.split(text, ',')) {
                    add(spec, field, schema);
                }
                // Iceberg checks types here. Asking after each field tells which one is at fault.
                spec.build();
            } catch (PipelineException | IllegalArgumentException | ValidationException e) {
                throw new PipelineException("cannot partition by '" + text + "': " + e.getMessage(), e);
            }
        }
        return spec.build();
    }

    /** Whether both put the same rows together, whatever their fields' names and order. */
    static boolean areEquivalent(PartitionSpec first, PartitionSpec second) {
        return effect(first).equals(effect(second));
    }

    static String describe(PartitionSpec spec) {
        return spec.isUnpartitioned() ? "not partitioned" : "partitioned by " + String.join(", ", fields(spec));
    }

    /** The fields as a user writes them. */
    public static List<String> fields(PartitionSpec spec) {
        return spec.fields().stream()
                .map(field -> describe(field, spec.schema()))
                .toList();
    }

    private static String describe(PartitionField field, Schema schema) {
        String column = String.valueOf(schema.findColumnName(field.sourceId()));
        String transform = field.transform().toString();
        if (field.transform().isIdentity()) {
            return column;
        }
        return (transform.endsWith("]") ? transform.replace("[", "(").replace("]", ", ") : transform + "(") + column
                + ")";
    }

    private static Set<String> effect(PartitionSpec spec) {
        Set<String> fields = new HashSet<>();
        for (PartitionField field : spec.fields()) {
            if (!field.transform().isVoid()) {
                fields.add(field.transform() + " " + field.sourceId());
            }
        }
        return fields;
    }

    private static void add(PartitionSpec.Builder spec, String field, Schema schema) {
        Matcher call = CALL.matcher(field);
        if (!call.matches()) {
            spec.identity(column(field, schema));
            return;
        }
        String transform = call.group(1).toLowerCase(Locale.ROOT);
        List<String> arguments = Identifiers.split(call.group(2), ',');
        switch (transform) {
            case "identity" -> spec.identity(onlyColumn(arguments, schema));
            case "year", "years" -> spec.year(onlyColumn(arguments, schema));
            case "month", "months" -> spec.month(onlyColumn(arguments, schema));
            case "day", "days" -> spec.day(onlyColumn(arguments, schema));
            case "hour", "hours" -> spec.hour(onlyColumn(arguments, schema));
            case "void" -> spec.alwaysNull(onlyColumn(arguments, schema));
            case "bucket", "truncate" -> addSized(spec, transform, arguments, schema);
            default ->
                throw new PipelineException("there is no transform '" + call.group(1)
                        + "'. There are year, month, day, hour, bucket, truncate, identity and void");
        }
    }

    /** Spark has the number first and Trino has it last. */
    private static void addSized(PartitionSpec.Builder spec, String transform, List<String> arguments, Schema schema) {
        int at = isNumber(arguments.get(0)) ? 0 : 1;
        if (arguments.size() != 2 || !isNumber(arguments.get(at))) {
            throw new PipelineException("it takes a number above zero and a column, as in " + transform + "(16, id)");
        }
        int size = Integer.parseInt(arguments.get(at));
        String column = column(arguments.get(1 - at), schema);
        if (transform.equals("bucket")) {
            spec.bucket(column, size);
        } else {
            spec.truncate(column, size);
        }
    }

    private static boolean isNumber(String argument) {
        return argument.matches("[1-9]\\d{0,8}");
    }

    private static String onlyColumn(List<String> arguments, Schema schema) {
        if (arguments.size() != 1) {
            throw new PipelineException("it takes one column");
        }
        return column(arguments.get(0), schema);
    }

    /** Returns the name by which Iceberg knows the column. */
    private static String column(String text, Schema schema) {
        Type type = schema.asStruct();
        int id = -1;
        for (String name : Identifiers.path(text)) {
            if (!type.isStructType()) {
                throw new PipelineException("'" + schema.findColumnName(id) + "' is not a struct");
            }
            List<Types.NestedField> fields = type.asStructType().fields();
            int index = Names.indexOf(fields, name);
            if (index == Names.ABSENT) {
                throw new PipelineException("there is no column '" + name + "' among "
                        + fields.stream().map(Types.NestedField::name).toList());
            }
            id = fields.get(index).fieldId();
            type = fields.get(index).type();
        }
        return schema.findColumnName(id);
    }
}
