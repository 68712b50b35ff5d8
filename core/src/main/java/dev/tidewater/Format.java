package dev.tidewater;

import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import java.io.Serializable;
import org.apache.iceberg.Schema;

/** How a message becomes a row, and back. It is immutable, and its {@code toString()} appears in the printed plan. */
public interface Format extends Serializable {
    /** The names and types of the rows. */
    Schema schema();

    /** Returns a new decoder, for one thread. */
    Decoder decoder();

    /**
     * Returns a new encoder of rows of this schema, for one thread.
     *
     * @throws PipelineException if the format cannot write such rows, or is only for reading
     */
    default Encoder encoder(Schema input) {
        throw new PipelineException(this + " can be read, but not written");
    }
}
