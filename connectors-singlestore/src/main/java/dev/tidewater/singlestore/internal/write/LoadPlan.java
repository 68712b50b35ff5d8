package dev.tidewater.singlestore.internal.write;

import dev.tidewater.singlestore.internal.sql.Sql;
import dev.tidewater.singlestore.internal.sql.StoredColumn;
import dev.tidewater.singlestore.internal.sql.TableName;
import dev.tidewater.spi.Upsert;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Which column of the rows goes to which of the table. It travels to the tasks.
 *
 * @param upsert with its names spelled as in the rows
 * @param longestValue the server's limit on one value, in bytes
 */
record LoadPlan(
        Target target,
        Schema input,
        List<Field> fields,
        @Nullable Upsert upsert,
        long longestValue) implements Serializable {
    /** @param index the column's place in a batch */
    record Field(int index, Types.NestedField source, StoredColumn column) implements Serializable {}

    List<String> columnNames() {
        return fields.stream().map(field -> field.column().name()).toList();
    }

    /** The columns for a staging table, in which any may be null. */
    String columnDefinitions() {
        return fields.stream()
                .map(field ->
                        Sql.name(field.column().name()) + " " + field.column().sqlType() + " NULL")
                .collect(Collectors.joining(", "));
    }

    /** Bytes travel as base64, as SingleStore's own connectors send them. Tabs and backslash escapes are the default. */
    String loadStatement(TableName table, List<String> moreColumns) {
        List<String> targets = new ArrayList<>();
        List<String> assignments = new ArrayList<>();
        for (Field field : fields) {
            String name = Sql.name(field.column().name());
            if (field.column().kind() == StoredColumn.Kind.BYTES) {
                String variable = "@b" + targets.size();
                assignments.add(name + " = FROM_BASE64(" + variable + ")");
                name = variable;
            }
            targets.add(name);
        }
        moreColumns.forEach(column -> targets.add(Sql.name(column)));
        return "LOAD DATA LOCAL INFILE '" + LoadFile.name(target.compression()) + "' INTO TABLE " + table.sql()
                + " CHARACTER SET utf8mb4 (" + String.join(", ", targets) + ")"
                + (assignments.isEmpty() ? "" : " SET " + String.join(", ", assignments));
    }
}
