package dev.tidewater.benchmarks;

import static dev.tidewater.benchmarks.Destination.require;

import dev.tidewater.benchmarks.contender.Catalogs;
import dev.tidewater.benchmarks.contender.Steps;
import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** The Iceberg table of one run, in a catalog of its own. The schema is that of the rows before the steps. */
record OutputTable(Path directory, Schema schema, Steps steps, Partitioning partitioning) implements Destination {
    /** The peers compress at Tidewater's default level, which is faster than their own, and shuffle no rows. */
    static final Map<String, String> PEER_PROPERTIES = Map.of(
            TableProperties.PARQUET_COMPRESSION_LEVEL,
            "1",
            TableProperties.WRITE_DISTRIBUTION_MODE,
            TableProperties.WRITE_DISTRIBUTION_MODE_NONE);

    OutputTable(Path directory, Schema schema) {
        this(directory, schema, Steps.NONE, Partitioning.NONE);
    }

    @Override
    public void create() {
        try (Catalogs catalog = Catalogs.open(directory)) {
            catalog.createTable(stored(), partitioning.spec(stored()), PEER_PROPERTIES);
        }
    }

    /**
     * Only the data files of the current snapshot count. The checksum covers the source's columns, and a row counts
     * towards it only if its computed column and its day's partition agree with those.
     */
    @Override
    public long check(Checksum expected) throws IOException, SQLException {
        try (Catalogs catalog = Catalogs.open(directory)) {
            Table table = catalog.loadTable(Catalogs.TABLE);
            require(table.location(), "columns", Shape.columnsOf(stored()), Shape.columnsOf(table.schema()));
            require(
                    table.location(),
                    "partitioning",
                    transforms(partitioning.spec(stored())),
                    transforms(table.spec()));
            StoredFiles files = StoredFiles.of(table);
            Map<String, List<String>> byCondition = new HashMap<>();
            for (DataFile file : files.files()) {
                byCondition
                        .computeIfAbsent(conditionOf(file), condition -> new ArrayList<>())
                        .add(localPath(table, file));
            }
            Checksum found = Checksum.EMPTY;
            for (Map.Entry<String, List<String>> group : byCondition.entrySet()) {
                found = found.plus(Checksum.ofParquet(schema, group.getValue(), group.getKey()));
            }
            require(table.location(), "contents", expected, found);
            require(table.location(), "count of rows", expected.rows(), files.rows());
            if (partitioning == Partitioning.DAYS) {
                require(table.location(), "count of days", Shape.DAYS, byCondition.size());
            }
            return files.bytes();
        }
    }

    private Schema stored() {
        List<NestedField> columns = new ArrayList<>(schema.columns());
        if (steps.computes()) {
            columns.add(NestedField.optional(schema.highestFieldId() + 1, Steps.COLUMN, Types.LongType.get()));
        }
        return new Schema(columns);
    }

    /** What each of its rows must meet, in DuckDB's SQL. */
    private String conditionOf(DataFile file) {
        String computed = steps.computes() ? Steps.COLUMN + " IS NOT DISTINCT FROM " + Steps.EXPRESSION : "true";
        return partitioning == Partitioning.DAYS
                ? "%s AND epoch_us(%s) // 86400000000 = %s"
                        .formatted(computed, Shape.TIME_COLUMN, file.partition().get(0, Integer.class))
                : computed;
    }

    /** DuckDB reads only local files, so one on S3 is copied. */
    private String localPath(Table table, DataFile file) throws IOException {
        if (!Workload.hasRestCatalog(directory)) {
            return StoredFiles.pathOf(file);
        }
        Path copy = directory.resolve(UUID.randomUUID() + ".parquet");
        try (InputStream in = table.io().newInputFile(file).newStream()) {
            Files.copy(in, copy);
        }
        return copy.toString();
    }

    private static List<String> transforms(PartitionSpec spec) {
        return spec.fields().stream()
                .map(field -> field.transform() + " of " + spec.schema().findColumnName(field.sourceId()))
                .toList();
    }
}
