/** Not API: the bridges to and from Datasets. */
@NullMarked
package dev.tidewater.spark.internal.dataset;

import org.jspecify.annotations.NullMarked;
