package dev.tidewater.iceberg.internal.read;

import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.Split;
import dev.tidewater.spi.SplitRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** A split that knows how to get its rows. Its offsets run from zero to {@link #end()}. */
sealed interface TableSplit extends Split permits FileSplit, MetadataSplit, TableSplit.Refusal {
    default long end() {
        return Step.endOf(id());
    }

    /** The discovery of these splits, each from its stored offset. */
    static Discovery discovery(
            Map<String, String> identity, List<TableSplit> splits, ToLongFunction<String> offsets, boolean complete) {
        List<SplitRange> backlog = new ArrayList<>();
        Map<String, Long> limits = new HashMap<>();
        for (TableSplit split : splits) {
            backlog.add(new SplitRange(split, offsets.applyAsLong(split.id()), split.end()));
            limits.put(split.id(), split.end());
        }
        return new Discovery(identity, backlog, limits, complete);
    }

    /**
     * Stands for changes that cannot be read, and fails whoever is given it. A bounded run that was submitted before
     * those changes is not given it, and so can recover and finish.
     */
    record Refusal(String id, String reason) implements TableSplit {}
}
