/** Not API: Spark's types and rows, to and from ours. */
@NullMarked
package dev.tidewater.spark.internal.types;

import org.jspecify.annotations.NullMarked;
