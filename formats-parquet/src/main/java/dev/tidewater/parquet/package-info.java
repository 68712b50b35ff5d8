/**
 * Writes column batches to Parquet files for Iceberg tables. Start at {@link ParquetWriterFactory}.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.parquet;

import org.jspecify.annotations.NullMarked;
