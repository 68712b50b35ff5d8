/**
 * Runs pipelines on Apache Spark, and connects them to its Datasets and SQL.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.spark;

import org.jspecify.annotations.NullMarked;
