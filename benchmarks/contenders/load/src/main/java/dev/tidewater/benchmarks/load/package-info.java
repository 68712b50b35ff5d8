/** The floor for a load into SingleStore: a minimal client that sends ready-made files. */
@NullMarked
package dev.tidewater.benchmarks.load;

import org.jspecify.annotations.NullMarked;
