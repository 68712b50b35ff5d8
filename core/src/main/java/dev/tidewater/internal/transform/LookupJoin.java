package dev.tidewater.internal.transform;

import dev.tidewater.Flow;
import dev.tidewater.PipelineException;
import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.internal.expression.Family;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.Stage;
import dev.tidewater.spi.TransientException;
import dev.tidewater.value.Names;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Adds to each row the columns of its match in a table that is held in memory.
 *
 * @param load under which the tasks of one run share the table; without one, each stage loads its own
 */
public record LookupJoin(
        Flow table,
        List<Key> keys,
        boolean inner,
        String prefix,
        long maxBytes,
        @Nullable UUID load) implements Transform {
    /** A column of the rows, and the table's column that it must equal. */
    public record Key(String column, String tableColumn) implements Serializable {
        public Key {
            Objects.requireNonNull(column, "column");
            Objects.requireNonNull(tableColumn, "tableColumn");
        }

        @Override
        public String toString() {
            return column + " = " + tableColumn;
        }
    }

    /** The same step for a new run, which must not find an earlier run's table. */
    public static Transform forNewRun(Transform step) {
        return step instanceof LookupJoin join
                ? new LookupJoin(join.table, join.keys, join.inner, join.prefix, join.maxBytes, UUID.randomUUID())
                : step;
    }

    @Override
    public Stage bind(Schema input) {
        return Formula.quoting(toString(), () -> new Joining(input, table.schema()));
    }

    @Override
    public String toString() {
        return "lookup " + (inner ? "(inner) " : "") + "on "
                + keys.stream().map(Key::toString).collect(Collectors.joining(" and ")) + " in " + table.source()
                + table.transforms().stream().map(step -> ", " + step).collect(Collectors.joining());
    }

    private final class Joining implements Stage {
        private final RowKeys rowKeys;
        private final RowKeys tableKeys;
        private final List<Integer> added;
        private final List<Column> found = new ArrayList<>();
        private final Schema schema;
        private final Picker kept = new Picker();
        private int[] matches = {};
        private final LookupTable.Shared shared = load == null ? new LookupTable.Shared() : LookupTable.shared(load);

        Joining(Schema input, Schema tableSchema) {
            List<Type> types =
                    keys.stream().map(key -> keyType(key, input, tableSchema)).toList();
            rowKeys = new RowKeys(input, keys.stream().map(Key::column).toList(), types);
            tableKeys =
                    new RowKeys(tableSchema, keys.stream().map(Key::tableColumn).toList(), types);
            List<Types.NestedField> tableFields = tableSchema.columns();
            added = IntStream.range(0, tableFields.size())
                    .filter(i -> keys.stream().noneMatch(key -> Names.indexOf(tableFields, key.tableColumn()) == i))
                    .boxed()
                    .toList();
            List<Types.NestedField> fields = new ArrayList<>(input.columns());
            for (int index : added) {
                fields.add(addedField(tableFields.get(index), input));
                found.add(Column.of(tableFields.get(index).type()));
            }
            schema = Projection.schemaOf(fields);
        }

        @Override
        public Schema schema() {
            return schema;
        }

        @Override
        public Batch apply(Batch input) {
            LookupTable loaded = shared.get(this::loadTable);
            if (matches.length < input.size()) {
                matches = new int[input.size()];
            }
            rowKeys.encode(input);
            kept.clear();
            int count = 0;
            for (int row = 0; row < input.size(); row++) {
                int match = loaded.find(rowKeys.encoded(), row);
                if (match != LookupTable.NO_MATCH || !inner) {
                    matches[count++] = match;
                    kept.pick(row);
                }
            }
            Columns.truncate(found, 0);
            Columns.appendRows(found, loaded.values(), matches, 0, count);
            List<Column> columns = kept.gather(input, input.columns());
            columns.addAll(found);
            return kept.batch(input, schema, columns);
        }

        private LookupTable loadTable() {
            LookupTable result =
                    new LookupTable(found.stream().map(Column::type).toList(), maxBytes);
            try {
                Flow narrowed = table.pushedDown();
                Discovery contents = FlowScan.discover(narrowed, Optional.empty());
                if (!contents.complete()) {
                    throw new PipelineException("it has no end. Write it to a table and look rows up in that.");
                }
                FlowScan.read(narrowed, contents, Long.MAX_VALUE, batch -> {
                    tableKeys.encode(batch);
                    result.add(
                            tableKeys, added.stream().map(batch.columns()::get).toList());
                });
            } catch (TransientException e) {
                throw e;
            } catch (PipelineException e) {
                // Not a bad record, even if one of the table's caused it: no row of the stream is at fault.
                throw new PipelineException(
                        "the lookup table " + table.source() + " cannot be used: " + e.getMessage(), e);
            }
            return result;
        }

        private Types.NestedField addedField(Types.NestedField field, Schema input) {
            String name = prefix + field.name();
            if (Names.indexOf(input.columns(), name) != Names.ABSENT) {
                throw new PipelineException("the rows and the table both have a column '" + name
                        + "'. Add .prefix(...) to the lookup, or rename or drop one of them");
            }
            return Types.NestedField.optional(field.fieldId(), name, field.type(), field.doc());
        }

        private static Type keyType(Key key, Schema input, Schema tableSchema) {
            Type type = Formula.commonType(input, key.column(), tableSchema, key.tableColumn());
            if (type.isNestedType() || Family.of(type) == Family.FLOATING) {
                throw new PipelineException("a key cannot be a float, double, struct, list or map, as in " + key);
            }
            return type;
        }
    }
}
