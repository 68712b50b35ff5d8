/** Seeded messages of several shapes, and the checksum that a table of them must have. */
@NullMarked
package dev.tidewater.benchmarks.data;

import org.jspecify.annotations.NullMarked;
