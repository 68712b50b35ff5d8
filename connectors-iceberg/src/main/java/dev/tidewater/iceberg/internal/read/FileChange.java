package dev.tidewater.iceberg.internal.read;

import dev.tidewater.spi.Changes;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a data file that one state of the table has and another lacks. There may be none.
 *
 * @param present the file's deletes in the state that has the rows
 * @param absent its deletes in the other, or null if that lacks the whole file
 */
record FileChange(
        Changes.Kind kind,
        DataFile file,
        List<DeleteFile> present,
        @Nullable List<DeleteFile> absent) {}
