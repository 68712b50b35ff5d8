package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.PipelineException;
import java.util.BitSet;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.jspecify.annotations.Nullable;

/** A data file that the index has the keys of, and which of its rows are deleted. */
final class LiveFile {
    final int id;
    DataFile file;
    /** The delete files that apply to it. */
    List<DeleteFile> deletes = List.of();

    BitSet deleted = new BitSet(0);
    /** While a commit is deleting from it, the rows that were deleted before. */
    @Nullable
    BitSet deletedBefore;

    LiveFile(int id, DataFile file) {
        if (file.recordCount() < 0 || file.recordCount() > Integer.MAX_VALUE) {
            throw new PipelineException("the file " + file.location() + " is listed with " + file.recordCount()
                    + " rows, and an upsert needs a count below 2^31. Rewrite that file.");
        }
        this.id = id;
        this.file = file;
    }

    static int idOf(long place) {
        return (int) (place >> Integer.SIZE);
    }

    static int positionOf(long place) {
        return (int) place;
    }

    /** A row of the table, as one number. Ids are never used again, so the places in a file that is gone lead nowhere. */
    static long place(int id, long position) {
        return (long) id << Integer.SIZE | position;
    }

    boolean hasLiveRows() {
        return deleted.nextClearBit(0) < file.recordCount();
    }
}
