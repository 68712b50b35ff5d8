/** The job of a pipeline whose source is one of Tidewater's. Not API. */
@NullMarked
package dev.tidewater.flink.internal.run;

import org.jspecify.annotations.NullMarked;
