package dev.tidewater;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * How a job is doing at one moment.
 *
 * @param lag how many offsets of the source lie beyond the committed position; empty while the source does not answer
 * @param rowsPerSecond records read, over the last ten seconds or two commit intervals, whichever is longer
 * @param uncommittedOffsets how much of the lag the tasks in this JVM have already read
 * @param heapBytes the heap that this JVM is using
 * @param sinceLastCommit counted from the start, before the first commit
 * @param committed what this run has committed
 */
public record JobStatus(
        Health health,
        OptionalLong lag,
        double rowsPerSecond,
        long uncommittedOffsets,
        long heapBytes,
        Duration sinceLastCommit,
        RunResult committed) {
    /** Whether anyone needs to act. */
    public enum Health {
        /** Another replica holds the lease. */
        STANDBY,
        /** It is committing, or has nothing to commit. */
        RUNNING,
        /**
         * Records have been waiting, or the source has not answered, for three commit intervals and at least a minute,
         * without a commit. The job keeps trying, and its log names the fault.
         */
        STALLED,
        /** It was closed, or reached its end. */
        ENDED,
        /** It has stopped with an error, which {@link Job#await()} throws. */
        FAILED;

        /** False for a job that has stalled or failed. */
        public boolean isGood() {
            return this != STALLED && this != FAILED;
        }
    }

    /** Records that this run has set aside as dead letters, or skipped by name. */
    public long badRecords() {
        return committed.deadLetters() + committed.count(Counter.SKIPPED_RECORDS);
    }
}
