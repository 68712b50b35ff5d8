/** Compaction, expiry and clean-up, when asked for and beside a pipeline. Not API. */
@NullMarked
package dev.tidewater.iceberg.internal.maintenance;

import org.jspecify.annotations.NullMarked;
