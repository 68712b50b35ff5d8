package dev.tidewater.spi;

import dev.tidewater.column.Batch;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;

/** A {@link dev.tidewater.Transform} at work in one task, on one thread. */
public interface Stage {
    /** The names and types of the rows that come out. */
    Schema schema();

    /**
     * Transforms a batch. The result may share columns with the input, and is valid until the next call.
     *
     * @throws dev.tidewater.BadRecordException from {@link Batch#badRecord}
     */
    Batch apply(Batch input);

    /**
     * What a task calls. A stage whose result may be far larger than its input overrides it, to hand over all but the
     * last rows in pieces first. Each piece is lent until the consumer returns.
     */
    default Batch apply(Batch input, Consumer<Batch> earlier) {
        return apply(input);
    }
}
