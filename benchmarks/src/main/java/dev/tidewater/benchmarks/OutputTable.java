package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.contender.Catalogs;
import dev.tidewater.benchmarks.contender.PlainFileIO;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.local.Directories;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** The Iceberg table of one run, in a catalog of its own. One partition means an unpartitioned table. */
record OutputTable(Path directory, Schema schema, int partitions) implements Destination {
    /** The peers compress at Tidewater's default level, which is faster than their own, and shuffle no rows. */
    private static final Map<String, String> PEER_PROPERTIES = Map.of(
            TableProperties.PARQUET_COMPRESSION_LEVEL,
            "1",
            TableProperties.WRITE_DISTRIBUTION_MODE,
            TableProperties.WRITE_DISTRIBUTION_MODE_NONE);

    /** The partition transform as Tidewater takes it, or empty. */
    String partitioning() {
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
        List<String> files = new ArrayList<>();
        long bytes = 0;
        try (JdbcCatalog catalog = Catalogs.open(directory)) {
            Table table = catalog.loadTable(Catalogs.TABLE);
            require("columns", Shape.columnsOf(schema), Shape.columnsOf(table.schema()));
            require("partitioning", transforms(spec()), transforms(table.spec()));
            try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
                for (FileScanTask task : tasks) {
                    require("delete files", List.of(), task.deletes());
                    files.add(PlainFileIO.fileAt(task.file().location()).getPath());
                    bytes += task.file().fileSizeInBytes();
                }
            }
        }
        require("contents", expected, Checksum.ofParquet(schema, files));
        return bytes;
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

    private void require(String what, Object expected, Object found) {
        if (!expected.equals(found)) {
            throw new IllegalStateException("The table in %s has the wrong %s: expected %s, found %s"
                    .formatted(directory, what, expected, found));
        }
    }
}
