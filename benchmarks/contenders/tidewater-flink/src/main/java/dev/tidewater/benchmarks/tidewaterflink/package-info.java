/** Tidewater as a Flink job. */
@NullMarked
package dev.tidewater.benchmarks.tidewaterflink;

import org.jspecify.annotations.NullMarked;
