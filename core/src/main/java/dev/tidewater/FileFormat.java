package dev.tidewater;

import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileEncoder;
import dev.tidewater.spi.FileInput;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;

/** How the bytes of a file become rows, and back. It is immutable, and its {@code toString()} appears in the printed plan. */
public interface FileFormat extends Serializable {
    /**
     * Settles the schema, once for a source.
     *
     * @param files lists the files that are there now, of which there is at least one. A format that knows its schema
     *     does not ask.
     * @throws PipelineException if the files give no schema, or disagree
     */
    FileDecoder decoderFor(Supplier<List<FileInput>> files);

    /**
     * Returns a new encoder of rows of this schema, for one thread.
     *
     * @throws PipelineException if the format cannot write such rows, or is only for reading
     */
    default FileEncoder encoderFor(Schema input) {
        throw new PipelineException(this + " can be read, but not written");
    }
}
