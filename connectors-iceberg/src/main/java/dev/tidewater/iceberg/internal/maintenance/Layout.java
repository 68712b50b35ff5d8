package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.write.PositionDeleteFiles;
import dev.tidewater.parquet.ParquetOptions;
import dev.tidewater.parquet.ParquetWriterFactory;
import java.io.Serializable;
import java.util.UUID;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.LocationProvider;

/**
 * How a table's rewritten files are written.
 *
 * @param schema the table's columns, and from format version 3 on the two of row lineage after them
 */
record Layout(
        Schema schema,
        boolean hasLineage,
        SortOrder order,
        ParquetOptions parquet,
        ParquetOptions deletes,
        MetricsConfig metrics,
        LocationProvider locations)
        implements Serializable {

    /** Throws a {@link PipelineException} with the reason if we cannot write this table's files. */
    static Layout of(TableMetadata table, LocationProvider locations) {
        if (table.formatVersion() != 2 && table.formatVersion() != 3) {
            throw new PipelineException("its format-version is " + table.formatVersion() + ", and not 2 or 3");
        }
        if (!table.property(TableProperties.DEFAULT_FILE_FORMAT, "parquet").equalsIgnoreCase("parquet")) {
            throw new PipelineException("its " + TableProperties.DEFAULT_FILE_FORMAT + " is not Parquet");
        }
        if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
            throw new PipelineException("it is encrypted");
        }
        boolean hasLineage = table.formatVersion() >= 3;
        Layout layout = new Layout(
                hasLineage ? MetadataColumns.schemaWithRowLineage(table.schema()) : table.schema(),
                hasLineage,
                table.sortOrder(),
                ParquetOptions.fromTableProperties(table.properties()),
                PositionDeleteFiles.options(table.properties()),
                MetricsConfig.from(table.properties(), table.schema(), table.sortOrder()),
                locations);
        layout.writers().close();
        return layout;
    }

    ParquetWriterFactory writers() {
        return new ParquetWriterFactory(schema, parquet, metrics);
    }

    /** A new location in the partition of a data file. */
    String newLocation(PartitionSpec spec, ContentFile<?> beside, String suffix) {
        String name = "compacted-" + UUID.randomUUID() + suffix;
        // Where that file has no directory of its partition, the values may be too long for a path.
        return spec.isPartitioned() && beside.location().contains(spec.partitionToPath(beside.partition()))
                ? locations.newDataLocation(spec, beside.partition(), name)
                : locations.newDataLocation(name);
    }
}
