/** The program that {@code flink run} starts. */
@NullMarked
package dev.tidewater.clusters.flink;

import org.jspecify.annotations.NullMarked;
