package dev.tidewater.files.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A connection to the system that holds the files of one {@link Location}. Several threads may read at once. */
interface Storage extends AutoCloseable {
    /** The location's one file, or the selected files below it, in any order. None if nothing is there. */
    List<StoredFile> list(Selection selection) throws IOException;

    /** Reads from an offset on. The stream throws {@link StoredFile#changed()} rather than give another version's bytes. */
    InputStream open(StoredFile file, long offset) throws IOException;

    /** Whether a file appears only when it is complete. */
    boolean showsOnlyWholeFiles();

    @Override
    void close();
}
