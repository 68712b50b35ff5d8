/** The job of a pipeline that starts from a Flink table. Not API. */
@NullMarked
package dev.tidewater.flink.internal.table;

import org.jspecify.annotations.NullMarked;
