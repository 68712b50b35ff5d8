package dev.tidewater;

import dev.tidewater.spi.Stage;
import java.io.Serializable;
import org.apache.iceberg.Schema;

/**
 * A step between source and sink that keeps no state from row to row. It is an immutable description, and its
 * {@code toString()} is its line in the printed plan.
 */
public interface Transform extends Serializable {
    /**
     * Checks the step against its input and returns a new stage. It is called at start, and again in each task.
     *
     * @throws PipelineException naming the column or expression that does not fit
     */
    Stage bind(Schema input);
}
