package dev.tidewater.iceberg.internal.write;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.spi.RowCheck;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Writes one task's batches as a table's data files. */
final class IcebergWriter implements SinkWriter {
    private static final int MAX_WAITING_FILES = 1000;

    private final Destination destination;
    private final LongSupplier memoryLimit;
    private final SchemaMatch match;
    private final DataFileWriters files;
    private final @Nullable RowCheck rowFilter;
    private final @Nullable Placements placements;

    private PartitionRouter router;
    private @Nullable PipelineException failure;
    // Set while a step runs, so that a step cut short by an Error leaves the writer unusable too.
    private boolean unusable;
    private boolean closed;

    IcebergWriter(Destination destination, LongSupplier memoryLimit, @Nullable Placements placements) {
        this.placements = placements;
        this.destination = destination;
        this.memoryLimit = memoryLimit;
        this.match =
                SchemaMatch.of(destination.plan().input(), destination.plan().table());
        String condition = destination.plan().rowFilter();
        this.rowFilter = condition == null ? null : RowCheck.of(condition, match.fileSchema());
        this.files = new DataFileWriters(destination, match.fileSchema(), placements);
        this.router = new PartitionRouter(destination.plan().spec(), match.fileSchema(), files, placements);
    }

    @Override
    public void write(Batch batch) {
        beginStep();
        try {
            List<Column> columns = checked(batch);
            long budget = budget();
            router.write(columns, batch, budget);
            if (router.crowds(budget / 2)) {
                finishFiles();
            }
            unusable = false;
        } catch (BadRecordException e) {
            // Every check, and the choice of partitions, comes before the first row is taken.
            unusable = false;
            throw e;
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    @Override
    public void check(Batch batch) {
        checked(batch);
    }

    @Override
    public boolean isFull() {
        return files.hasRolled() || files.closedCount() >= MAX_WAITING_FILES || router.isFull(budget());
    }

    @Override
    public List<Staged> flush() {
        beginStep();
        try {
            finishFiles();
            unusable = false;
            return files.handOver();
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            router.close();
            files.close();
        }
    }

    private List<Column> checked(Batch batch) {
        List<Column> columns = match.arrange(batch);
        RequiredValues.check(match.fileSchema().columns(), columns, batch);
        requireMatches(columns, batch);
        return columns;
    }

    private void requireMatches(List<Column> columns, Batch batch) {
        if (rowFilter != null) {
            rowFilter.firstMiss(batch.with(match.fileSchema(), columns)).ifPresent(row -> {
                throw batch.badRecord(
                        row,
                        "the row is not among those that are being replaced, where "
                                + destination.plan().rowFilter());
            });
        }
    }

    private void finishFiles() {
        router.finish(budget());
        router.close();
        if (placements != null) {
            placements.renumber();
        }
        router = new PartitionRouter(destination.plan().spec(), match.fileSchema(), files, placements);
    }

    private long budget() {
        return Math.max(0, memoryLimit.getAsLong());
    }

    private void beginStep() {
        if (failure != null) {
            throw failure;
        }
        if (unusable || closed) {
            throw new IllegalStateException("The writer of table " + destination + " has failed or is closed");
        }
        unusable = true;
    }

    private PipelineException fail(RuntimeException cause) {
        failure = destination.faults().translate("Cannot write the files of table " + destination, cause);
        return failure;
    }
}
