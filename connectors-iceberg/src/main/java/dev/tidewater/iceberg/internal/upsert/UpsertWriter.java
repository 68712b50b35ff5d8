package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.iceberg.internal.write.Destination;
import dev.tidewater.iceberg.internal.write.Placements;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Writes whole rows to data files as an append does, and logs every change for the committer. It looks up no key. */
final class UpsertWriter implements SinkWriter {
    // The log's part of the memory limit.
    private static final int LOG_SHARE = 16;

    private final Destination destination;
    private final LongSupplier memoryLimit;
    private final ChangeSorter sorter;
    private final Placements placements = new Placements();
    private final SinkWriter rows;
    private ChangeLog log;
    private @Nullable PipelineException failure;

    UpsertWriter(Destination destination, UpsertColumns columns, LongSupplier memoryLimit) {
        this.destination = destination;
        this.memoryLimit = memoryLimit;
        this.sorter = new ChangeSorter(columns, destination.plan().table());
        this.log = new ChangeLog(destination, sorter.fileSchema());
        this.rows = destination
                .with(destination.plan().taking(sorter.fileSchema()))
                .open(() -> memoryLimit.getAsLong() / LOG_SHARE * (LOG_SHARE - 2), placements);
    }

    @Override
    public void write(Batch batch) {
        requireUsable();
        if (batch.size() == 0) {
            return;
        }
        try {
            Batch whole = sorter.sort(batch);
            if (whole.size() > 0) {
                rows.write(whole);
            }
            sorter.log(
                    batch,
                    placements.tickets(),
                    log.blockOf(batch.split(), batch.offsets().get(0)));
            log.appended(batch.split(), memoryLimit.getAsLong() / LOG_SHARE);
        } catch (BadRecordException e) {
            // It comes before anything is taken.
            throw e;
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    @Override
    public void check(Batch batch) {
        rows.check(sorter.sort(batch));
    }

    @Override
    public boolean isFull() {
        return rows.isFull();
    }

    @Override
    public List<Staged> flush() {
        requireUsable();
        List<Staged> staged = new ArrayList<>();
        try {
            staged.addAll(rows.flush());
            List<Placements.File> files = placements.handOver();
            if (!log.isEmpty()) {
                staged.add(log.finish(files));
                log = new ChangeLog(destination, sorter.fileSchema());
            }
            return staged;
        } catch (RuntimeException e) {
            staged.forEach(files -> ((StagedFiles) files).delete(destination.io()));
            throw fail(e);
        }
    }

    @Override
    public void close() {
        try (rows) {
            log.close();
        }
    }

    private void requireUsable() {
        if (failure != null) {
            throw failure;
        }
    }

    private PipelineException fail(RuntimeException cause) {
        failure = destination.faults().translate("Cannot write the changes of table " + destination, cause);
        return failure;
    }
}
