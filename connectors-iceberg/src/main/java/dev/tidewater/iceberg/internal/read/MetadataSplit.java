package dev.tidewater.iceberg.internal.read;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.DataTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.CloseableIterable;

/** All rows of a metadata table. An offset is a row's ordinal; how many there are is not known beforehand. */
record MetadataSplit(String id, List<DataTask> tasks) implements TableSplit {
    Rows open(Schema schema, long first) {
        CloseableIterable<StructLike> rows = CloseableIterable.concat(
                () -> tasks.stream().map(DataTask::rows).iterator());
        AtomicLong ordinal = new AtomicLong();
        return new StructRows<>(rows, schema, row -> ordinal.getAndIncrement(), first);
    }

    @Override
    public String toString() {
        return id;
    }
}
