package dev.tidewater.parquet;

import dev.tidewater.column.Column;
import dev.tidewater.parquet.internal.read.IdScan;
import dev.tidewater.spi.FileInput;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Types;

/** Reads a data file of an Iceberg table into columns, by field ids. One thread uses it, and it holds nothing open. */
public interface ParquetScan {
    /**
     * A part of a file.
     *
     * @param start with the length, the bytes in which a row group must have its middle
     * @param firstRow rows before this index in the file are passed over
     */
    record Range(long start, long length, long firstRow) {}

    /**
     * Reads the file's footer.
     *
     * @return empty if it takes more than ids to find these top-level fields: the file has no ids, a nested field has
     *     been added or changed since it was written, or it stores a field as another type
     * @throws dev.tidewater.PipelineException if the file is not Parquet, or is damaged
     */
    static Optional<ParquetScan> open(FileInput file, List<Types.NestedField> fields, Range range) {
        return IdScan.open(file, fields, range);
    }

    /** Those of the wanted fields that the file has. Any that it lacks is of a primitive type. */
    List<Types.NestedField> fields();

    /** Reads the next rows, and returns how many there are; zero at the end. */
    int next();

    /** A column for each of {@link #fields()}. They are the same objects for every batch. */
    List<Column> columns();

    /** The index in the file of the batch's first row. The others follow it without a gap. */
    long firstRow();
}
