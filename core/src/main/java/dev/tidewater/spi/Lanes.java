package dev.tidewater.spi;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How a sink that routes would like records grouped, so that each group has a schema of its own.
 *
 * @param field the top-level field whose value names a record's lane, or null for its topic. Records that lack the
 *     field share one lane.
 * @param most how many lanes there may be; the records of any further one are bad records
 */
public record Lanes(@Nullable String field, int most) implements Serializable {}
