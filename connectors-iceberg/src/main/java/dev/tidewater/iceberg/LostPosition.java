package dev.tidewater.iceberg;

/**
 * What to do when a table was rolled back, or may have been, and the snapshots that said where the pipeline stood at
 * that point have expired. Either way of going on may leave the table with other rows than the source has.
 */
public enum LostPosition {
    /** Stop and explain. This is the default. */
    FAIL,
    /** Go on from the pipeline's last commit. The rows that the rollback removed are not written again. */
    RESUME_FROM_LAST_COMMIT,
    /** Start as a new pipeline would. Rows that are still in the table are written again. */
    START_OVER
}
