/** Not API: a flow as a Dataset. */
@NullMarked
package dev.tidewater.spark.internal.flow;

import org.jspecify.annotations.NullMarked;
