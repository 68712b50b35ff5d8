/** Spark as a peer. */
@NullMarked
package dev.tidewater.benchmarks.spark;

import org.jspecify.annotations.NullMarked;
