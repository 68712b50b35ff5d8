/** Flink as a peer. */
@NullMarked
package dev.tidewater.benchmarks.flink;

import org.jspecify.annotations.NullMarked;
