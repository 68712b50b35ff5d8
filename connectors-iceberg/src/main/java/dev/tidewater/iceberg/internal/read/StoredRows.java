package dev.tidewater.iceberg.internal.read;

import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import dev.tidewater.parquet.ParquetScan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** Reads single files of a table for its committer, whose connection it borrows. */
public final class StoredRows {
    private final Table table;
    private final TableName name;
    private final Schema schema;
    private @Nullable DataFileOpener opener;
    private @Nullable DeleteLoader deleteLoader;

    /** Takes batches of rows. */
    public interface Visitor {
        /** Returns whether to read on. The positions are those of the rows in their file, and rise. */
        boolean visit(List<Column> columns, LongColumn positions);
    }

    /** For these of the table's columns. */
    public StoredRows(Table table, CatalogSettings catalog, List<String> tableName, Schema schema) {
        this.table = table;
        this.name = new TableName(catalog, tableName);
        this.schema = schema;
    }

    /** Reads the rows that these deletes leave, from a position on. */
    public void read(DataFile file, List<DeleteFile> deletes, long first, Visitor visitor) {
        FileScanTask task = new BaseFileScanTask(
                file,
                deletes.toArray(DeleteFile[]::new),
                SchemaParser.toJson(table.schema()),
                PartitionSpecParser.toJson(table.specs().get(file.specId())),
                ResidualEvaluator.unpartitioned(Expressions.alwaysTrue()));
        if (opener == null) {
            opener = new DataFileOpener(name, schema, table.io());
        }
        FileSplit.Piece whole = new FileSplit.Piece(task, 0, file.fileSizeInBytes());
        LongColumn positions = new LongColumn();
        try (Rows rows = opener.open(whole, new FileAccess(table, name, List.of(task)), first)) {
            List<Column> columns = rows.next(positions);
            while (columns != null && visitor.visit(columns, positions)) {
                positions.clear();
                columns = rows.next(positions);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads the positions that a file of position deletes, or a deletion vector, holds for a data file. */
    public void readDeletes(DeleteFile deletes, DataFile of, LongConsumer positions) {
        Optional<ParquetScan> scan = deletes.format() == FileFormat.PARQUET && ContentFileUtil.isFileScoped(deletes)
                ? ParquetScan.open(
                        new TableFile(table.io().newInputFile(deletes), deletes.fileSizeInBytes(), name),
                        List.of(MetadataColumns.DELETE_FILE_POS),
                        new ParquetScan.Range(0, deletes.fileSizeInBytes(), 0))
                : Optional.empty();
        if (scan.isPresent()) {
            LongColumn column = (LongColumn) scan.get().columns().get(0);
            while (scan.get().next() > 0) {
                for (int row = 0; row < column.size(); row++) {
                    positions.accept(column.get(row));
                }
            }
            return;
        }
        if (deleteLoader == null) {
            deleteLoader = new Deletes.CachingLoader(table.io());
        }
        deleteLoader.loadPositionDeletes(List.of(deletes), of.location()).forEach(positions);
    }
}
