package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.iceberg.internal.write.StagedFiles;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

/**
 * What some changes do to the files of one snapshot.
 *
 * @param removedData files that have no live row left
 * @param removedDeletes those that new ones have taken in, or whose data file is removed
 * @param properties of the table, to be set in the same commit
 */
public record Delta(
        List<StagedFiles> addedData,
        List<DataFile> removedData,
        List<DeleteFile> addedDeletes,
        List<DeleteFile> removedDeletes,
        Map<String, String> properties) {}
