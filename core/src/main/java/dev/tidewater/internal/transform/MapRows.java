package dev.tidewater.internal.transform;

import dev.tidewater.BadRecordException;
import dev.tidewater.Mapper;
import dev.tidewater.Row;
import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.internal.row.JavaTypes;
import dev.tidewater.internal.row.Readers;
import dev.tidewater.spi.Stage;
import dev.tidewater.value.Schemas;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Passes each row through a user's function, as a {@link Row} or as a record.
 *
 * @param flat whether the function returns an {@link Iterable} of results
 * @param description what follows the step's name in the plan
 */
public record MapRows<I>(Class<I> from, Mapper<I, ?> function, boolean flat, Schema output, String description)
        implements Transform {
    public MapRows {
        Objects.requireNonNull(function, "function");
    }

    public static MapRows<Row> ofRows(String schema, Mapper<Row, ?> function, boolean flat) {
        Schema output = Schemas.parse(schema);
        return new MapRows<>(Row.class, function, flat, output, "to " + Schemas.describe(output));
    }

    public static <I> MapRows<I> ofRecords(
            Class<I> from, Class<? extends Record> to, Mapper<I, ?> function, boolean flat) {
        String description = from.getSimpleName() + " to " + to.getSimpleName();
        Schema output = Formula.quoting(name(flat) + " " + description, () -> JavaTypes.schemaOf(to));
        return new MapRows<>(from, function, flat, output, description);
    }

    @Override
    public Stage bind(Schema input) {
        return Formula.quoting(toString(), () -> new Mapping(input));
    }

    @Override
    public String toString() {
        return name(flat) + " " + description;
    }

    private static String name(boolean flat) {
        return flat ? "flatMap" : "map";
    }

    private final class Mapping implements UserFaults.RowStage {
        private final Readers readers = new Readers();
        private final Readers.RowReader reader;
        private final MappedRows results;

        Mapping(Schema input) {
            reader = readers.ofRow(from, input.asStruct());
            results = new MappedRows(input, output);
        }

        @Override
        public Schema schema() {
            return output;
        }

        @Override
        public Batch applyRejecting(Batch input, Consumer<BadRecordException> rejects) {
            results.begin(input);
            Consumer<BadRecordException> undoing = error -> {
                results.undo();
                readers.expireViews();
                rejects.accept(error);
            };
            UserFaults.forEachRow(name(flat), input, undoing, row -> {
                Object argument = reader.read(input.columns(), row);
                Object result = function.apply(from.cast(argument));
                if (flat && result != null) {
                    for (Object each : (Iterable<?>) result) {
                        add(each, argument, row);
                    }
                } else {
                    add(result, argument, row);
                }
                readers.expireViews();
            });
            return results.end(input);
        }

        private void add(@Nullable Object result, Object argument, int row) {
            if (result != null) {
                results.add(result, argument, row);
            }
        }
    }
}
