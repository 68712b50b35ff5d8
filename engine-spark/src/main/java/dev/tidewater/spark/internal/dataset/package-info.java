/** Not API: a Dataset as a pipeline's source. */
@NullMarked
package dev.tidewater.spark.internal.dataset;

import org.jspecify.annotations.NullMarked;
