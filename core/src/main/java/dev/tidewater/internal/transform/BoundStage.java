package dev.tidewater.internal.transform;

import dev.tidewater.column.Batch;
import dev.tidewater.spi.Stage;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;

/** A stage that is a function of batches. */
record BoundStage(Schema schema, UnaryOperator<Batch> step) implements Stage {
    @Override
    public Batch apply(Batch input) {
        return step.apply(input);
    }
}
