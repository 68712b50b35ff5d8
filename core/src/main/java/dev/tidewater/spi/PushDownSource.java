package dev.tidewater.spi;

import dev.tidewater.Source;
import java.util.Set;
import org.apache.iceberg.expressions.Expression;

/** A source that can read less if it is told what the pipeline needs. */
public interface PushDownSource extends Source {
    /**
     * Returns a source of the same rows, which may leave out other columns and rows that do not match. The pipeline's
     * own filters still run. Its {@code toString()} says what it leaves out.
     *
     * @param columns names of top-level columns of {@link #schema()}; those that remain keep their order
     * @param filter an unbound expression over {@link #schema()}, true for every row that the pipeline keeps
     */
    Source pushDown(Set<String> columns, Expression filter);

    /**
     * Returns a source of the same rows for a pipeline that counts them, which may leave out those after the first so
     * many of each range. It is called after {@link #pushDown}.
     *
     * @param rows {@link Long#MAX_VALUE} if steps before the limit may drop rows
     */
    default Source limitedTo(long rows) {
        return this;
    }
}
