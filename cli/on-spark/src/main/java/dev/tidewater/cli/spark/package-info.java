/** The job bundle for Spark. */
@NullMarked
package dev.tidewater.cli.spark;

import org.jspecify.annotations.NullMarked;
