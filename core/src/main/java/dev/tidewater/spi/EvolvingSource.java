package dev.tidewater.spi;

import dev.tidewater.Source;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;

/**
 * A source whose columns may come from its records. What it has learned is kept in the position's identity, and is
 * fixed for each generation.
 */
public interface EvolvingSource extends Source {
    /** Whether its columns do come from its records. If not, no other method here is called. */
    boolean evolves();

    /**
     * Whether its chosen start lies elsewhere each time that it is asked for, as "latest" does. A run then stores it even
     * before there are columns.
     */
    default boolean hasMovingStart() {
        return false;
    }

    /** The same source, learning a schema for each lane. Each of its batches is then of one lane. */
    EvolvingSource inLanes(Lanes lanes);

    /**
     * Reads records, and returns the entries of the identity that they change or add.
     *
     * @param mostPerRange how many records to read from the start of each range
     */
    Map<String, String> learn(Map<String, String> identity, List<SplitRange> ranges, long mostPerRange);

    /** The same source with the columns that an identity holds. Its reader throws {@link OutgrownSchemaException}. */
    EvolvingSource knowing(Map<String, String> identity);

    /** The schema of each lane that has columns, which batches then carry as the very same objects. It may be empty. */
    List<Schema> schemas();
}
