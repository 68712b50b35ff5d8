/** What shows only with many tasks, or after many commits. */
@NullMarked
package dev.tidewater.benchmarks.load;

import org.jspecify.annotations.NullMarked;
