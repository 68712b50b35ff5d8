package dev.tidewater.spi.engine;

import dev.tidewater.Counter;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.Staged;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What a task did between two flushes. It is committed whole or not at all.
 *
 * @param ranges what was read, for each split that moved
 * @param staged the rows of exactly those ranges
 * @param lastTimes the time of the last record read in each split that moved, where the source has times
 */
public record TaskResult(
        long generation,
        List<SplitRange> ranges,
        Map<String, String> sourceIdentity,
        List<Staged> staged,
        Map<Counter, Long> counts,
        Map<String, Instant> lastTimes)
        implements Serializable {}
