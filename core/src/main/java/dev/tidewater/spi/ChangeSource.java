package dev.tidewater.spi;

import dev.tidewater.Source;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;

/** A source whose records can delete, and which makes {@linkplain Changes changes} of them for a sink that upserts. */
public interface ChangeSource extends Source {
    /** The same source, for such a sink. Each delete that it gives has a value in each of the key's columns. */
    Source forUpserts(KeyColumns key);

    /** The columns that describe a record rather than its row, such as its topic, and which a delete has too. */
    Set<String> metadataColumns();

    /** Follows the sink's key back through a pipeline's steps. */
    @FunctionalInterface
    interface KeyColumns extends Serializable {
        /**
         * The top-level columns of such rows from which the sink's key is computed.
         *
         * @throws dev.tidewater.PipelineException if the steps do not fit the rows, or cannot give a delete its key
         */
        List<String> among(Schema rows);
    }
}
