package dev.tidewater;

import dev.tidewater.spi.Decoder;
import java.io.Serializable;
import org.apache.iceberg.Schema;

/** How the bytes of a message become a row. It is immutable, and its {@code toString()} appears in the printed plan. */
public interface Format extends Serializable {
    /** The names and types of the rows. */
    Schema schema();

    /** Returns a new decoder, for one thread. */
    Decoder decoder();
}
