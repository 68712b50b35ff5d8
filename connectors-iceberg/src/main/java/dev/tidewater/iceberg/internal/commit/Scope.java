package dev.tidewater.iceberg.internal.commit;

import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestFile;

/** The rows that an overwrite replaces, as far as a table's metadata can tell them from the rest. */
interface Scope {
    Scope EVERYTHING = new Scope() {
        @Override
        public boolean mayReach(ManifestFile manifest) {
            return true;
        }

        @Override
        public Share of(ContentFile<?> file) {
            return Share.ALL;
        }

        @Override
        public String toString() {
            return "of the table";
        }
    };

    /** How many of a file's rows are in the scope. */
    enum Share {
        NONE,
        /** Some, or the metadata does not say. */
        UNKNOWN,
        ALL
    }

    /** False only if the scope touches none of the manifest's partitions. */
    boolean mayReach(ManifestFile manifest);

    /** Judges by the file's partition, and by its statistics if it has any. */
    Share of(ContentFile<?> file);

    /** What follows "rows" in an error. */
    @Override
    String toString();
}
