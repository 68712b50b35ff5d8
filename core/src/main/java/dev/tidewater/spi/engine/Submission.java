package dev.tidewater.spi.engine;

import dev.tidewater.Pipeline;
import dev.tidewater.spi.SplitRange;
import java.io.Serializable;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One run of a pipeline, as fixed when the user submitted it. It stays the same through every recovery.
 *
 * @param runId the owner that this run stores in the position
 * @param ownerSeen the owner at submission, if there was one. The run may claim only from that owner or from itself;
 *     otherwise two runs would fence each other for ever.
 * @param frozen for a run of what is there now, what was there; null for a stream
 */
public record Submission(
        Pipeline pipeline,
        String runId,
        @Nullable String ownerSeen,
        @Nullable Survey frozen) implements Serializable {
    private static final Duration BOUNDED_RETRY_LIMIT = Duration.ofMinutes(10);
    private static final Duration MOST_TIME_BETWEEN_DISCOVERIES = Duration.ofSeconds(10);
    private static final Duration LEAST_TIME_BETWEEN_DISCOVERIES = Duration.ofSeconds(1);

    /** For a run of what is there now, the offset at which each split ends; null for a stream. */
    public @Nullable Map<String, Long> ends() {
        return frozen == null
                ? null
                : frozen.found().backlog().stream()
                        .collect(Collectors.toUnmodifiableMap(
                                range -> range.split().id(), SplitRange::to));
    }

    /** How long an outage may last before the run fails. */
    public Duration retryLimit() {
        return pipeline.retryLimit().orElse(frozen == null ? ChronoUnit.FOREVER.getDuration() : BOUNDED_RETRY_LIMIT);
    }

    /** How often a stream looks for new splits. */
    public Duration discoveryInterval() {
        return Collections.max(List.of(
                LEAST_TIME_BETWEEN_DISCOVERIES,
                Collections.min(List.of(pipeline.commitInterval(), MOST_TIME_BETWEEN_DISCOVERIES))));
    }
}
