package dev.tidewater;

/** What a run counts. Only committed work is counted, so a retry never counts twice. */
public enum Counter {
    /** Records taken from the source, tombstones included. */
    ROWS_READ,
    /** Rows that reached the sink. */
    ROWS_WRITTEN,
    /** Records that became no row: those filtered out, and tombstones. */
    ROWS_DROPPED,
    /** Messages without a value. */
    TOMBSTONES,
    /** Fields that a record had and the declared schema did not. */
    SKIPPED_FIELDS,
    /** Offsets that the source deleted before they were read, where the user chose to go on. */
    LOST_OFFSETS,
    /** The size of the records read, before decoding. */
    BYTES_READ,
    /** The size of what was stored. */
    BYTES_WRITTEN,
    /** Bad records that were set aside. */
    DEAD_LETTERS,
    /** Records that {@link Pipeline#skip} named. */
    SKIPPED_RECORDS
}
