/** The job bundle for Flink. */
@NullMarked
package dev.tidewater.cli.flink;

import org.jspecify.annotations.NullMarked;
