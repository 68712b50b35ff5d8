package dev.tidewater.debezium.internal;

import dev.tidewater.column.Column;
import dev.tidewater.value.Names;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Types;

/** Columns to fill, each under the name that it has in an event. */
record Target(List<Types.NestedField> fields, List<Column> columns) {
    static final Target NONE = new Target(List.of(), List.of());

    /** A mover for each column that has a namesake among these. */
    List<Mover> from(List<Types.NestedField> given, List<Column> values, String prefix, Mover.Leaves leaves) {
        List<Mover> movers = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            String name = fields.get(i).name();
            int index = Names.indexOf(given, name);
            if (index != Names.ABSENT) {
                movers.add(Mover.of(values.get(index), columns.get(i), prefix + name, leaves));
            }
        }
        return movers;
    }
}
