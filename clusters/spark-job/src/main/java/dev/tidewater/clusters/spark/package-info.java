/** The program that {@code spark-submit} starts. */
@NullMarked
package dev.tidewater.clusters.spark;

import org.jspecify.annotations.NullMarked;
