package dev.tidewater.iceberg.internal.write;

import dev.tidewater.PipelineException;
import dev.tidewater.parquet.ParquetOptions;
import java.io.Serializable;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.transforms.UnknownTransform;
import org.jspecify.annotations.Nullable;

/**
 * How rows of one schema become a table's data files. That a plan exists means that they can.
 *
 * @param rowFilter a SQL condition over the table's columns that every row must meet
 */
public record WritePlan(
        Schema input,
        Schema table,
        PartitionSpec spec,
        int formatVersion,
        ParquetOptions parquet,
        MetricsConfig metrics,
        long targetFileBytes,
        @Nullable String rowFilter)
        implements Serializable {

    /** Plans the write, or throws a {@link PipelineException} that names what stands in its way. */
    public static WritePlan of(TableMetadata table, Schema input, @Nullable String rowFilter) {
        refuseWhatWeCannotHonour(table);
        SchemaMatch.of(input, table.schema());
        return new WritePlan(
                input,
                table.schema(),
                table.spec(),
                table.formatVersion(),
                ParquetOptions.fromTableProperties(table.properties()),
                MetricsConfig.from(table.properties(), table.schema(), table.sortOrder()),
                targetFileBytes(table),
                rowFilter);
    }

    /** The same, for rows that already have the table's columns. */
    public WritePlan taking(Schema arranged) {
        return new WritePlan(arranged, table, spec, formatVersion, parquet, metrics, targetFileBytes, rowFilter);
    }

    private static void refuseWhatWeCannotHonour(TableMetadata table) {
        if (table.formatVersion() == 1) {
            throw new PipelineException("format-version 1 has no sequence numbers, by which a rollback is told from"
                    + " snapshot expiry. Set the table's format-version to 2; no data is rewritten.");
        }
        if (table.formatVersion() > 3) {
            throw new PipelineException("format-version " + table.formatVersion() + " is not supported; 2 and 3 are");
        }
        String format = table.property(TableProperties.DEFAULT_FILE_FORMAT, "parquet");
        if (!format.equalsIgnoreCase("parquet")) {
            throw new PipelineException(
                    TableProperties.DEFAULT_FILE_FORMAT + " is " + format + ", and only Parquet can be written");
        }
        if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
            throw new PipelineException(
                    TableProperties.ENCRYPTION_TABLE_KEY + " is set, and encrypted tables cannot be written");
        }
        for (PartitionField field : table.spec().fields()) {
            if (field.transform() instanceof UnknownTransform) {
                throw new PipelineException(
                        "partition field '" + field.name() + "' has the unknown transform " + field.transform());
            }
        }
    }

    private static long targetFileBytes(TableMetadata table) {
        String key = TableProperties.WRITE_TARGET_FILE_SIZE_BYTES;
        String text = table.properties().get(key);
        if (text == null) {
            return TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT;
        }
        if (!text.matches("[1-9]\\d{0,17}")) {
            throw new PipelineException(key + " is '" + text + "', which is not a number of bytes above zero");
        }
        return Long.parseLong(text);
    }
}
