package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.internal.read.WholeFiles;
import dev.tidewater.parquet.ParquetOptions;
import dev.tidewater.parquet.ParquetScan;
import dev.tidewater.parquet.ParquetWriter;
import dev.tidewater.parquet.ParquetWriterFactory;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/** Sorts rows in a bounded heap. What does not fit goes to temporary Parquet files in sorted runs, which are merged. */
final class Sorter implements AutoCloseable {
    private static final int BATCH_ROWS = 1024;
    private static final int BATCH_BYTES = 1 << 20;
    private static final int KEY_FIELD_BYTES = 80;
    private static final int MOST_RUNS_AT_ONCE = 16;
    // The merge holds a row group of each run.
    private static final ParquetOptions RUN_OPTIONS = ParquetOptions.fromTableProperties(Map.of(
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "1048576", TableProperties.PARQUET_PAGE_SIZE_BYTES, "65536"));

    private final WholeFiles.Reader reader;
    private final long memory;
    // The layout's, and last each row's origin.
    private final Schema schema;
    private final SortKeys keys;
    private final Deque<File> runs = new ArrayDeque<>();
    private final List<File> created = new ArrayList<>();
    private final List<Column> held;

    private record Keyed(@Nullable Object[] key, int row) {}

    Sorter(Layout layout, WholeFiles.Reader reader, long memory) {
        this.reader = reader;
        this.memory = memory;
        this.schema = TypeUtil.join(layout.schema(), new Schema(MetadataColumns.ROW_POSITION));
        this.keys = new SortKeys(schema, layout.order());
        this.held = Columns.of(schema.asStruct());
    }

    void add(List<Column> columns, LongColumn origins) {
        List<Column> all = new ArrayList<>(columns);
        all.add(origins);
        Columns.appendRows(held, all, IntStream.range(0, origins.size()).toArray(), 0, origins.size());
        // Twice, since a key may copy most of its row.
        if (2 * Columns.dataBytes(held) + (long) held.get(0).size() * keys.size() * KEY_FIELD_BYTES > memory) {
            writeRun(this::sortHeld);
        }
    }

    void drainTo(WholeFiles.Batches output) {
        int origins = held.size() - 1;
        Consumer<List<Column>> next = all -> output.accept(all.subList(0, origins), (LongColumn) all.get(origins));
        if (runs.isEmpty()) {
            sortHeld(next);
            return;
        }
        if (held.get(0).size() > 0) {
            writeRun(this::sortHeld);
        }
        while (runs.size() > MOST_RUNS_AT_ONCE) {
            writeRun(this::mergeOldestRuns);
        }
        mergeOldestRuns(next);
    }

    @Override
    public void close() {
        created.forEach(File::delete);
    }

    private void sortHeld(Consumer<List<Column>> next) {
        Gatherer sorted = new Gatherer(next);
        IntStream.range(0, held.get(0).size())
                .mapToObj(row -> new Keyed(keys.of(held, row), row))
                .sorted(Comparator.comparing(Keyed::key, keys))
                .forEachOrdered(keyed -> sorted.add(held, keyed.row()));
        sorted.flush();
        Columns.truncate(held, 0);
    }

    private void mergeOldestRuns(Consumer<List<Column>> next) {
        PriorityQueue<Cursor> heads = new PriorityQueue<>(Comparator.comparing(cursor -> cursor.key, keys));
        List<File> merged = new ArrayList<>();
        while (!runs.isEmpty() && merged.size() < MOST_RUNS_AT_ONCE) {
            File run = runs.remove();
            merged.add(run);
            new Cursor(reader.scan(org.apache.iceberg.Files.localInput(run), schema)).advanceIn(heads);
        }
        Gatherer sorted = new Gatherer(next);
        for (Cursor least = heads.poll(); least != null; least = heads.poll()) {
            sorted.add(least.scan.columns(), least.row);
            least.advanceIn(heads);
        }
        sorted.flush();
        merged.forEach(File::delete);
    }

    private void writeRun(Consumer<Consumer<List<Column>>> rows) {
        try (ParquetWriterFactory writers = new ParquetWriterFactory(schema, RUN_OPTIONS, MetricsConfig.getDefault())) {
            // Only its owner may enter it, and the rows may be private.
            if (created.isEmpty()) {
                created.add(Files.createTempDirectory("tidewater-sort-").toFile());
            }
            File run = new File(created.get(created.size() - 1), created.size() + ".parquet");
            created.add(0, run);
            ParquetWriter writer = writers.create(org.apache.iceberg.Files.localOutput(run));
            try {
                rows.accept(columns -> writer.write(columns, 0, columns.get(0).size()));
                writer.finish();
            } finally {
                writer.abort();
            }
            runs.add(run);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The next row of a run. */
    private final class Cursor {
        private final ParquetScan scan;
        private @Nullable Object[] key = {};
        private int rows;
        private int row;

        Cursor(ParquetScan scan) {
            this.scan = scan;
        }

        void advanceIn(PriorityQueue<Cursor> heads) {
            if (++row >= rows) {
                rows = scan.next();
                row = 0;
            }
            if (rows > 0) {
                key = keys.of(scan.columns(), row);
                heads.add(this);
            }
        }
    }

    /** Copies single rows into batches. */
    private final class Gatherer {
        private final Consumer<List<Column>> next;
        private final List<Column> batch = Columns.of(schema.asStruct());
        private final int[] one = new int[1];

        Gatherer(Consumer<List<Column>> next) {
            this.next = next;
        }

        void add(List<Column> columns, int row) {
            one[0] = row;
            Columns.appendRows(batch, columns, one, 0, 1);
            if (batch.get(0).size() == BATCH_ROWS || Columns.dataBytes(batch) > BATCH_BYTES) {
                flush();
            }
        }

        void flush() {
            next.accept(batch);
            Columns.truncate(batch, 0);
        }
    }
}
