package dev.tidewater.benchmarks.jmh;

import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.column.Batch;
import dev.tidewater.iceberg.internal.write.Partitioner;
import dev.tidewater.internal.transform.Filter;
import dev.tidewater.internal.transform.Select;
import dev.tidewater.parquet.ParquetFile;
import dev.tidewater.parquet.ParquetOptions;
import dev.tidewater.parquet.ParquetWriter;
import dev.tidewater.parquet.ParquetWriterFactory;
import dev.tidewater.spi.Stage;
import dev.tidewater.spi.Staged;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableProperties;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The way from JSON messages to an Iceberg snapshot, on one thread. An operation is one row, and files and commits
 * hold {@link Input#ROWS} rows. Choose other {@link dev.tidewater.benchmarks.data.Shapes} with {@code -p shape=a,b}.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Input.ROWS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up methods.
public class WritePath {
    @Param("events")
    String shape;

    private Input input;
    private Stage filter;
    private Stage select;
    private ParquetWriterFactory uncompressed;
    private ParquetWriterFactory compressed;

    /** Generates the messages. */
    @Setup
    public void open() {
        input = new Input(shape);
        filter = new Filter(Shape.PARTITION_COLUMN + " % 10 <> 0").bind(input.schema());
        select = new Select(List.of("*", Shape.PARTITION_COLUMN + " * 2 + 1 AS derived")).bind(input.schema());
        uncompressed = parquet(Map.of(TableProperties.PARQUET_COMPRESSION, "uncompressed"));
        compressed = parquet(Map.of());
    }

    /** Frees the compressors. */
    @TearDown
    public void close() {
        uncompressed.close();
        compressed.close();
    }

    /** JSON to columns. */
    @Benchmark
    public void decode(Blackhole sink) {
        input.decodeTo(sink::consume);
    }

    /** A filter that keeps about nine rows in ten, and one computed column. */
    @Benchmark
    public void transform(Blackhole sink) {
        for (Batch batch : input.batches()) {
            sink.consume(select.apply(filter.apply(batch)));
        }
    }

    /** Finds each row's partition. Moving the rows there is part of {@link #whole}. */
    @Benchmark
    public void partition(Buckets buckets, Blackhole sink) {
        PartitionSpec spec = PartitionSpec.builderFor(input.schema())
                .bucket(Shape.PARTITION_COLUMN, buckets.partitions)
                .build();
        Partitioner partitioner = new Partitioner(spec, input.schema());
        for (Batch batch : input.batches()) {
            sink.consume(partitioner.assign(batch.columns(), batch));
        }
    }

    /** Columns to an uncompressed Parquet file. */
    @Benchmark
    public ParquetFile encode() {
        return writeFile(uncompressed);
    }

    /** Columns to a Parquet file on the default codec. What it takes beyond {@link #encode} is compression. */
    @Benchmark
    public ParquetFile encodeAndCompress() {
        return writeFile(compressed);
    }

    /** Adds a finished file to a local table, with the position. */
    @Benchmark
    public OptionalLong commit(Written written) {
        return written.table.commit(written.files);
    }

    /** Decodes, partitions, writes to disk and commits, as a pipeline without transforms does. */
    @Benchmark
    public OptionalLong whole(Empty empty) {
        input.decodeTo(empty.table.writer::write);
        return empty.table.commit(empty.table.writer.flush());
    }

    private ParquetWriterFactory parquet(Map<String, String> properties) {
        return new ParquetWriterFactory(
                input.schema(), ParquetOptions.fromTableProperties(properties), MetricsConfig.getDefault());
    }

    private ParquetFile writeFile(ParquetWriterFactory factory) {
        ParquetWriter writer = factory.create(new DiscardedFile());
        for (Batch batch : input.batches()) {
            writer.write(batch.columns(), 0, batch.size());
        }
        return writer.finish();
    }

    /** How many buckets the rows fall into. */
    @State(Scope.Thread)
    public static class Buckets {
        @Param({"30", "1000"})
        int partitions;
    }

    /** A new table for each iteration, so that its history stays short. */
    @State(Scope.Thread)
    public static class Empty {
        @Param({"1", "30"})
        int partitions;

        ScratchTable table;

        /** Creates the table. */
        @Setup(Level.Iteration)
        public void open(WritePath path) throws IOException {
            table = new ScratchTable(path.input.schema(), partitions);
        }

        /** Deletes the table. */
        @TearDown(Level.Iteration)
        public void close() throws IOException {
            table.close();
        }
    }

    /** A table and a file to commit again and again. It lasts the trial, or writing would count as allocation. */
    @State(Scope.Thread)
    public static class Written {
        ScratchTable table;
        List<Staged> files;

        /** Creates the table and writes the file. */
        @Setup
        public void open(WritePath path) throws IOException {
            table = new ScratchTable(path.input.schema(), 1);
            path.input.batches().forEach(table.writer::write);
            files = table.writer.flush();
        }

        /** Deletes the table. */
        @TearDown
        public void close() throws IOException {
            table.close();
        }
    }
}
