package dev.tidewater.parquet;

import java.util.List;
import org.apache.iceberg.Metrics;

/**
 * What an Iceberg manifest needs to know of a finished file.
 *
 * @param length the file's size in bytes
 * @param metrics row count, and each column's size, counts and bounds as far as its metrics mode asks for them
 * @param splitOffsets where each row group starts, in ascending order
 */
public record ParquetFile(long length, Metrics metrics, List<Long> splitOffsets) {}
