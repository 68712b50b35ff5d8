/**
 * Runs pipelines as Flink jobs, and connects them to Flink's tables.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.flink;

import org.jspecify.annotations.NullMarked;
