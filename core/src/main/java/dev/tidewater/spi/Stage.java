package dev.tidewater.spi;

import dev.tidewater.BadRecordException;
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

    /**
     * What a task calls if the pipeline keeps dead letters. After a bad record is thrown, the task calls again without
     * it. A stage overrides this to go on instead: it reports the record, at most once, and the task takes any rows of it
     * out of the result. Pieces must end between records, and nothing bad may be thrown after the first.
     */
    default Batch apply(Batch input, Consumer<Batch> earlier, Consumer<BadRecordException> rejects) {
        return apply(input);
    }
}
