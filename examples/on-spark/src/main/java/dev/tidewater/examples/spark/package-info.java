/** The part of the examples that needs Spark's own API. */
@NullMarked
package dev.tidewater.examples.spark;

import org.jspecify.annotations.NullMarked;
