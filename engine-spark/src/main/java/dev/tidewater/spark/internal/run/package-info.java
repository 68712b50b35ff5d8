/** Not API: runs a pipeline as rounds of Spark tasks. */
@NullMarked
package dev.tidewater.spark.internal.run;

import org.jspecify.annotations.NullMarked;
