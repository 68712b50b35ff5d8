package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.internal.catalog.Faults;
import dev.tidewater.iceberg.internal.read.WholeFiles;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.parquet.ParquetFile;
import dev.tidewater.parquet.ParquetWriter;
import dev.tidewater.parquet.ParquetWriterFactory;
import dev.tidewater.spi.Workers;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.IntToLongFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * The heavy part of a compaction, which may run in another process: it writes each group's live rows to one file. It
 * never talks to the catalog.
 *
 * @param groups by their number in the round
 */
record Rewrite(String table, Faults faults, WholeFiles files, Layout layout, Map<Integer, List<FileScanTask>> groups)
        implements Workers.Work<Rewrite.Outcome> {
    private static final long MOST_MEMORY = 128L << 20;
    private static final int SHARE_OF_HEAP = 24;

    /** @param file null if no row is left */
    record Output(int group, @Nullable DataFile file, Origins origins) implements Serializable {}

    /** A group that fails leaves no file, and does not keep the others from being committed. */
    record Outcome(List<Output> outputs, List<String> failures) implements Serializable {}

    @Override
    public Outcome run(BooleanSupplier cancelled) {
        Outcome outcome = new Outcome(new ArrayList<>(), new ArrayList<>());
        try (WholeFiles.Reader reader = files.open(layout.schema());
                ParquetWriterFactory writers = layout.writers()) {
            for (Map.Entry<Integer, List<FileScanTask>> group : groups.entrySet()) {
                try {
                    outcome.outputs().add(rewrite(group.getKey(), group.getValue(), reader, writers, cancelled));
                } catch (CancellationException e) {
                    outcome.outputs().forEach(output -> delete(output, reader.io()));
                    throw e;
                } catch (RuntimeException e) {
                    outcome.failures()
                            .add(faults.translate("Cannot compact table " + table, e)
                                    .getMessage());
                }
            }
        }
        return outcome;
    }

    static void delete(Output output, FileIO io) {
        if (output.file() != null) {
            StagedFiles.deleteQuietly(io, List.of(output.file().location()));
        }
    }

    @Override
    public String toString() {
        return "Compaction of " + table;
    }

    private Output rewrite(
            int number,
            List<FileScanTask> group,
            WholeFiles.Reader reader,
            ParquetWriterFactory writers,
            BooleanSupplier cancelled) {
        FileScanTask first = group.get(0);
        String location = layout.newLocation(first.spec(), first.file(), ".parquet");
        long memory = Math.min(MOST_MEMORY, Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP);
        ParquetWriter writer = writers.create(reader.io().newOutputFile(location));
        Origins origins = new Origins();
        WholeFiles.Batches output = (columns, from) -> {
            giveUpIf(cancelled);
            writer.write(columns, 0, from.size());
            if (writer.retainedBytes() > memory) {
                writer.flushRowGroup();
            }
            for (int row = 0; row < from.size(); row++) {
                origins.add((int) from.get(row));
            }
        };
        try {
            if (layout.order().isSorted()) {
                try (Sorter sorter = new Sorter(layout, reader, memory)) {
                    read(group, reader, sorter::add, cancelled);
                    sorter.drainTo(output);
                }
            } else {
                read(group, reader, output, cancelled);
            }
            if (origins.isEmpty()) {
                writer.abort();
                return new Output(number, null, origins);
            }
            ParquetFile written = writer.finish();
            return new Output(
                    number,
                    DataFiles.builder(first.spec())
                            .withPath(location)
                            .withFormat(FileFormat.PARQUET)
                            .withPartition(first.file().partition())
                            .withSortOrder(layout.order())
                            .withMetrics(written.metrics())
                            .withFileSizeInBytes(written.length())
                            .withSplitOffsets(written.splitOffsets())
                            .build(),
                    origins);
        } catch (RuntimeException | Error e) {
            writer.abort();
            StagedFiles.deleteQuietly(reader.io(), List.of(location));
            throw e;
        }
    }

    /** Passes on the group's live rows, each with its number in the group. */
    private void read(
            List<FileScanTask> group, WholeFiles.Reader reader, WholeFiles.Batches next, BooleanSupplier cancelled) {
        LongColumn origins = new LongColumn();
        long rowsBefore = 0;
        for (FileScanTask task : group) {
            DataFile file = task.file();
            long base = rowsBefore;
            reader.read(task, (columns, positions) -> {
                giveUpIf(cancelled);
                origins.clear();
                for (int row = 0; row < positions.size(); row++) {
                    if (positions.get(row) >= file.recordCount()) {
                        throw new IllegalStateException(file.location() + " holds more than the " + file.recordCount()
                                + " rows that the table's manifest says");
                    }
                    origins.append(base + positions.get(row));
                }
                next.accept(layout.hasLineage() ? withLineage(columns, positions, file) : columns, origins);
            });
            rowsBefore += file.recordCount();
        }
    }

    /** A row that has not been moved yet inherits its id and its last update from its file, and must now carry them. */
    private static List<Column> withLineage(List<Column> columns, LongColumn positions, DataFile file) {
        Long firstRowId = file.firstRowId();
        if (firstRowId == null) {
            return columns;
        }
        List<Column> filled = new ArrayList<>(columns);
        int ids = columns.size() - 2;
        filled.set(ids, orElse(columns.get(ids), row -> firstRowId + positions.get(row)));
        filled.set(ids + 1, orElse(columns.get(ids + 1), row -> file.dataSequenceNumber()));
        return filled;
    }

    private static Column orElse(Column stored, IntToLongFunction inherited) {
        if (stored.nullCount() == 0) {
            return stored;
        }
        LongColumn filled = new LongColumn();
        for (int row = 0; row < stored.size(); row++) {
            filled.append(stored.isNull(row) ? inherited.applyAsLong(row) : ((LongColumn) stored).get(row));
        }
        return filled;
    }

    static void giveUpIf(BooleanSupplier cancelled) {
        if (cancelled.getAsBoolean()) {
            throw new CancellationException("The compaction was cancelled");
        }
    }
}
