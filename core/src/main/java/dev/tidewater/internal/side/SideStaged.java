package dev.tidewater.internal.side;

import dev.tidewater.spi.Staged;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One task's output for one side table. It travels among the output for the pipeline's own destination.
 *
 * @param route as in {@link Side}
 * @param schema of some of the rows
 * @param written by split, the offsets that the output accounts for
 */
public record SideStaged(
        @Nullable String route,
        Schema schema,
        String destination,
        Map<String, OffsetRanges> written,
        List<Staged> parts)
        implements Staged {
    @Override
    public long bytes() {
        return parts.stream().mapToLong(Staged::bytes).sum();
    }
}
