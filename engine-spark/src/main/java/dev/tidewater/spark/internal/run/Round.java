package dev.tidewater.spark.internal.run;

import java.util.List;

/**
 * One Spark job, and then one commit.
 *
 * @param number counts from 1 in each run
 * @param shares each a packed {@link Share}
 */
record Round(long number, ShareReader reader, List<byte[]> shares) {}
