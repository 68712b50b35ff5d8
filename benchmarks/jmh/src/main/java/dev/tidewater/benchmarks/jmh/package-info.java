/** JMH benchmarks of the write path. Run them with {@code benchmarks/run jmh}. */
@NullMarked
package dev.tidewater.benchmarks.jmh;

import org.jspecify.annotations.NullMarked;
