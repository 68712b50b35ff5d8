package dev.tidewater.flink.internal.job;

/** The ways in which a job may end. */
public enum JobKind {
    /** A source up to its frozen end. It has failed if it ends before that. */
    RUN,
    /** A source, until it is asked to stop. */
    STREAM,
    /** A table that is committed whole, so no savepoint may cut it short. */
    BOUNDED_TABLE,
    /** A table under Flink's checkpoints, which only Flink can stop. */
    UNBOUNDED_TABLE
}
