package dev.tidewater.benchmarks.load;

import dev.tidewater.Counter;
import dev.tidewater.iceberg.internal.write.Destination;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.iceberg.internal.write.WritePlan;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.spi.engine.TaskSpec;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Makes the results that tasks would send: a file in each of the table's partitions, with statistics for every column,
 * and handed over as a writer does it. The manifests are written, and the data files are not.
 */
final class SimulatedTasks {
    /** About 1 MB a second, of messages of 356 bytes, for 30 seconds. */
    static final long ROWS_PER_SPLIT = 84_000;

    private static final long PARQUET_BYTES_PER_ROW = 36;

    private final TaskSpec spec;
    private final Destination table;
    private final WritePlan plan;
    private final int partitions;
    private final SplittableRandom random = new SplittableRandom(1);

    SimulatedTasks(TaskSpec spec, int partitions) {
        this.spec = spec;
        this.table = (Destination) spec.writers();
        this.plan = table.plan();
        this.partitions = partitions;
    }

    TaskResult run(List<Assignment> work) {
        long rows = work.stream().mapToLong(Assignment::backlog).sum();
        String writer = UUID.randomUUID().toString();
        List<DataFile> files = new ArrayList<>();
        for (int partition = 0; partition < partitions; partition++) {
            files.add(file(writer, partition, rows / partitions + (partition < rows % partitions ? 1 : 0)));
        }
        return new TaskResult(
                spec.generation(),
                work.stream().map(Assignment::range).toList(),
                Map.of(),
                handOver(writer, files),
                Map.of(Counter.ROWS_READ, rows, Counter.ROWS_WRITTEN, rows),
                work.stream().collect(Collectors.toMap(Assignment::split, unused -> Instant.now())));
    }

    private List<Staged> handOver(String writer, List<DataFile> files) {
        if (StagedFiles.areWorthListing(files.size(), plan.table().columns().size())) {
            return List.of(StagedFiles.Listed.write(
                    table.tableUuid(),
                    files,
                    plan.spec(),
                    plan.formatVersion(),
                    table.io().newOutputFile(table.manifestPrefix() + writer + ".avro")));
        }
        return files.stream()
                .<Staged>map(file -> new StagedFiles.Single(table.tableUuid(), file))
                .toList();
    }

    private DataFile file(String writer, int partition, long rows) {
        String name = writer + "-" + partition + ".parquet";
        PartitionData values = new PartitionData(plan.spec().partitionType());
        values.set(0, partition);
        return DataFiles.builder(plan.spec())
                .withPath(table.locations().newDataLocation(plan.spec(), values, name))
                .withFormat(FileFormat.PARQUET)
                .withPartition(values)
                .withFileSizeInBytes(rows * PARQUET_BYTES_PER_ROW)
                .withMetrics(metrics(rows))
                .withSplitOffsets(List.of(4L))
                .build();
    }

    private Metrics metrics(long rows) {
        Map<Integer, Long> sizes = new HashMap<>();
        Map<Integer, Long> values = new HashMap<>();
        Map<Integer, Long> nulls = new HashMap<>();
        Map<Integer, Long> nans = new HashMap<>();
        Map<Integer, ByteBuffer> lower = new HashMap<>();
        Map<Integer, ByteBuffer> upper = new HashMap<>();
        for (Types.NestedField column : plan.table().columns()) {
            int id = column.fieldId();
            sizes.put(id, random.nextLong(rows * PARQUET_BYTES_PER_ROW / 6 + 1));
            values.put(id, rows);
            nulls.put(id, random.nextLong(rows / 100 + 1));
            if (column.type().typeId() == Type.TypeID.DOUBLE) {
                nans.put(id, 0L);
            }
            lower.put(id, bound(column.type(), 0));
            upper.put(id, bound(column.type(), 1));
        }
        return new Metrics(rows, sizes, values, nulls, nans, lower, upper);
    }

    /** A random value in the lower or the upper half of a range. Text has the 16 characters that Iceberg keeps. */
    private ByteBuffer bound(Type type, long half) {
        long value = (half << 24) + random.nextInt(1 << 24);
        return switch (type.typeId()) {
            case STRING -> Conversions.toByteBuffer(type, HexFormat.of().toHexDigits(value));
            case DOUBLE -> Conversions.toByteBuffer(type, value / 100.0);
            default -> Conversions.toByteBuffer(type, value);
        };
    }
}
