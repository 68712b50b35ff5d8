package dev.tidewater.spark.internal.run;

import dev.tidewater.spi.engine.Assignment;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/**
 * One Spark task's part of a round.
 *
 * @param readFor how long after its first record the task ends, even if work is left
 * @param awaited whether another task reads on from this one's end, so that it should not end just for a full file
 */
record Share(List<Assignment> work, Duration readFor, boolean awaited) implements Serializable {}
