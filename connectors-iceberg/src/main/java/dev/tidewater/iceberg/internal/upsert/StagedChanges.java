package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.iceberg.internal.write.Placements;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.spi.Staged;
import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** What a task's changes did to which keys, on its way to a commit beside the data files. */
public final class StagedChanges implements Staged {
    private static final long serialVersionUID = 1L;

    final Schema fileSchema;
    final List<Placements.File> files;
    final List<Block> blocks;
    /** The file with the blocks. A few changes need none, and travel in {@link #inline}. */
    final @Nullable String location;

    final byte[] inline;
    private final String tableUuid;

    /** Where a {@link ChangeBlock} lies. */
    record Block(String split, long firstOffset, long start, int length) implements Serializable {}

    StagedChanges(
            String tableUuid,
            Schema fileSchema,
            List<Placements.File> files,
            List<Block> blocks,
            @Nullable String location,
            byte[] inline) {
        this.tableUuid = tableUuid;
        this.fileSchema = fileSchema;
        this.files = files;
        this.blocks = blocks;
        this.location = location;
        this.inline = inline;
    }

    /** The table that they were written for. */
    public String tableUuid() {
        return tableUuid;
    }

    /** Nothing of this stays in the table. */
    @Override
    public long bytes() {
        return 0;
    }

    /** No snapshot ever names the file, so it can go once no commit will be tried again. */
    public void delete(FileIO io) {
        if (location != null) {
            StagedFiles.deleteQuietly(io, List.of(location));
        }
    }
}
