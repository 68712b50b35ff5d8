/** Tidewater as a Spark job. */
@NullMarked
package dev.tidewater.benchmarks.tidewaterspark;

import org.jspecify.annotations.NullMarked;
