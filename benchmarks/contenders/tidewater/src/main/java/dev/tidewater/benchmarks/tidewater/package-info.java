/** Tidewater as a contender. */
@NullMarked
package dev.tidewater.benchmarks.tidewater;

import org.jspecify.annotations.NullMarked;
