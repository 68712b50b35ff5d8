package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.PipelineException;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** A data file that the index has the keys of, and which of its rows are deleted. */
final class LiveFile {
    final int id;
    DataFile file;
    /** The delete files that apply to it. */
    List<DeleteFile> deletes = List.of();

    private BitSet deleted = new BitSet(0);
    // While a commit is deleting from it, the rows that were deleted before.
    private @Nullable BitSet deletedBefore;
    // The deleted rows as Iceberg's compressed bitmap, once one has been written. It lacks those of an open commit.
    private @Nullable PositionDeleteIndex vector;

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

    /** Only the index may change it, and only while it reads the file. */
    BitSet deleted() {
        return deleted;
    }

    void setDeleted(BitSet rows) {
        deleted = rows;
        deletedBefore = null;
        vector = null;
    }

    /** Returns whether it is the open commit's first delete from this file. */
    boolean delete(int position) {
        boolean isFirst = deletedBefore == null;
        if (isFirst) {
            deletedBefore = (BitSet) deleted.clone();
        }
        deleted.set(position);
        return isFirst;
    }

    void keepDeletes() {
        deletedBefore = null;
    }

    void takeDeletesBack() {
        setDeleted(Objects.requireNonNull(deletedBefore));
    }

    /** All deleted rows, in time that follows those of the open commit. */
    PositionDeleteIndex vector() {
        BitSet missing = (BitSet) deleted.clone();
        if (vector == null) {
            vector = Deletes.toPositionIndex(CloseableIterable.empty());
        } else {
            missing.andNot(deletedBefore);
        }
        missing.stream().forEach(vector::delete);
        return vector;
    }
}
