package dev.tidewater.benchmarks;

import static dev.tidewater.benchmarks.Destination.require;

import dev.tidewater.benchmarks.contender.Catalogs;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.local.Directories;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** The Iceberg table of one run, in a catalog of its own. One partition means an unpartitioned table. */
record OutputTable(Path directory, Schema schema, int partitions) implements Destination {
    /** The peers compress at Tidewater's default level, which is faster than their own, and shuffle no rows. */
    static final Map<String, String> PEER_PROPERTIES = Map.of(
            TableProperties.PARQUET_COMPRESSION_LEVEL,
            "1",
            TableProperties.WRITE_DISTRIBUTION_MODE,
            TableProperties.WRITE_DISTRIBUTION_MODE_NONE);

    @Override
    public String partitioning() {
        return partitions == 1 ? "" : "bucket(" + partitions + ", " + Shape.PARTITION_COLUMN + ")";
    }

    @Override
    public void create() {
        try (JdbcCatalog catalog = Catalogs.open(directory)) {
            catalog.createNamespace(Catalogs.TABLE.namespace());
            catalog.createTable(Catalogs.TABLE, schema, spec(), PEER_PROPERTIES);
        }
    }

    /** Only the data files of the current snapshot count. */
    @Override
    public long check(Checksum expected) throws IOException, SQLException {
        try (JdbcCatalog catalog = Catalogs.open(directory)) {
            Table table = catalog.loadTable(Catalogs.TABLE);
            require(table.location(), "columns", Shape.columnsOf(schema), Shape.columnsOf(table.schema()));
            require(table.location(), "partitioning", transforms(spec()), transforms(table.spec()));
            StoredFiles files = StoredFiles.of(table);
            require(table.location(), "contents", expected, Checksum.ofParquet(schema, files.paths()));
            return files.bytes();
        }
    }

    @Override
    public void delete() {
        Directories.delete(directory);
    }

    private PartitionSpec spec() {
        return partitions == 1
                ? PartitionSpec.unpartitioned()
                : PartitionSpec.builderFor(schema)
                        .bucket(Shape.PARTITION_COLUMN, partitions)
                        .build();
    }

    private static List<String> transforms(PartitionSpec spec) {
        return spec.fields().stream()
                .map(field -> field.transform() + " of " + spec.schema().findColumnName(field.sourceId()))
                .toList();
    }
}
