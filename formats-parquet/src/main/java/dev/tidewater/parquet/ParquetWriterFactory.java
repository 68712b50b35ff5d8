package dev.tidewater.parquet;

import dev.tidewater.PipelineException;
import dev.tidewater.parquet.internal.FileSchema;
import dev.tidewater.parquet.internal.Workspace;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.OutputFile;

/**
 * Makes writers for files of one schema, and holds what they share: the compressor, scratch buffers, and what earlier
 * files showed about each column. A factory and all its writers belong to one thread.
 *
 * <pre>{@code
 * try (ParquetWriterFactory factory = new ParquetWriterFactory(schema, options, MetricsConfig.forTable(table))) {
 *     ParquetWriter writer = factory.create(table.io().newOutputFile(location));
 *     writer.write(batch.columns(), 0, batch.size());
 *     ParquetFile file = writer.finish();
 * }
 * }</pre>
 */
public final class ParquetWriterFactory implements AutoCloseable {
    private final FileSchema schema;
    private final Workspace workspace;

    /**
     * Creates a factory.
     *
     * @throws PipelineException naming the column, if the schema has one that cannot be written
     */
    public ParquetWriterFactory(Schema schema, ParquetOptions options, MetricsConfig metrics) {
        this.schema = new FileSchema(schema, options.settings(), metrics);
        this.workspace = new Workspace(options.settings());
    }

    /** Returns a writer for a file that does not exist yet. It is created when the first row group is flushed. */
    public ParquetWriter create(OutputFile file) {
        return new ParquetWriter(file, schema, workspace, null);
    }

    /**
     * The same for a file whose first field is a required string with one value in all rows, as a file of position
     * deletes has. That field then costs nothing for each row, and the columns that are written leave it out.
     */
    public ParquetWriter create(OutputFile file, String firstField) {
        return new ParquetWriter(file, schema, workspace, firstField);
    }

    /** Frees the compressor's native memory. Finish or abort the writers first. */
    @Override
    public void close() {
        workspace.close();
    }
}
