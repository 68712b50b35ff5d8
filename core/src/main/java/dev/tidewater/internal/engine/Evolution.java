package dev.tidewater.internal.engine;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.DeadLetters;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.internal.transform.Transforms;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.EvolvingSource;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.engine.Survey;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Decides the columns of a source that learns them from its records. The very first start looks at a fixed sample, and
 * every later decision at the whole backlog. So the columns depend on what the source holds, and not on the engine or on
 * which task came to a record first.
 */
public final class Evolution {
    private static final long MOST_SAMPLED_PER_SPLIT = 10_000;
    private static final long LEAST_SAMPLED_PER_SPLIT = 100;
    private static final long USUAL_SAMPLE = 100_000;

    private final Pipeline pipeline;
    private final Flow flow;
    private final @Nullable EvolvingSource source;
    private final Retries retries;
    // Learned by this coordinator, perhaps before any claim could store it.
    private final Map<String, String> learned = new HashMap<>();
    private final Map<String, Long> readUpTo = new HashMap<>();
    private @Nullable Survey lastSurvey;
    private @Nullable Plan lastPlan;

    /**
     * What a generation runs.
     *
     * @param found the survey's splits, with what was learned in their identity
     */
    public record Plan(Flow flow, Discovery found) {}

    public Evolution(Pipeline pipeline, Retries retries) {
        this.pipeline = pipeline;
        this.flow = pipeline.flow();
        this.retries = retries;
        source = isNeeded(flow) && flow.source() instanceof EvolvingSource evolving
                ? pipeline.sink().lanes().map(evolving::inLanes).orElse(evolving)
                : null;
    }

    public static boolean isNeeded(Flow flow) {
        return flow.source() instanceof EvolvingSource evolving && evolving.evolves();
    }

    /**
     * Returns empty while no record has had a value from which to make a column.
     *
     * @param recovering whether a task of this run may have met something new, anywhere in the backlog
     */
    public synchronized Optional<Plan> plan(Survey survey, boolean recovering, @Nullable Map<String, Long> ends) {
        if (source == null) {
            return Optional.of(new Plan(flow, survey.found()));
        }
        if (recovering || !survey.equals(lastSurvey)) {
            lastPlan = learn(source, survey, recovering, ends);
            lastSurvey = survey;
        }
        return Optional.ofNullable(lastPlan);
    }

    private @Nullable Plan learn(
            EvolvingSource from, Survey survey, boolean recovering, @Nullable Map<String, Long> ends) {
        Map<String, String> known = new HashMap<>(learned);
        SourcePosition stored = survey.from();
        known.putAll(stored == null ? Map.of() : stored.identity());
        if (!known.entrySet().containsAll(learned.entrySet())) {
            // What was learned from the records up to there was never stored.
            readUpTo.clear();
        }
        List<SplitRange> backlog = unread(survey.found(), ends);
        Map<String, String> news =
                recovering ? Map.of() : retries.call(() -> from.learn(known, backlog, sample(survey)));
        boolean sampleDecides = hasColumns(from, known) ? news.isEmpty() : hasColumns(from, news);
        if (recovering || !sampleDecides) {
            Supplier<Map<String, String>> study = () -> from.learn(known, backlog, Long.MAX_VALUE);
            news = recovering ? retries.callUnlessStopping(study) : retries.call(study);
            // What was learned may change what an earlier record teaches, so only a pass without news is final.
            if (news.isEmpty()) {
                backlog.forEach(range -> readUpTo.put(range.split().id(), range.to()));
            }
        }
        known.putAll(news);
        learned.replaceAll(known::getOrDefault);
        learned.putAll(news);

        EvolvingSource knowing = from.knowing(known);
        if (knowing.schemas().isEmpty()) {
            requireNoBadRecord(knowing, backlog);
            return null;
        }
        // Where bad records can be passed over, one odd message must not stop the run by making a lane of its own.
        if (pipeline.deadLetters().isEmpty() && pipeline.skips().isEmpty()) {
            knowing.schemas().forEach(lane -> Transforms.output(flow.transforms(), lane));
        }
        Discovery found = survey.found();
        Map<String, String> identity = new HashMap<>(found.identity());
        identity.putAll(learned);
        return new Plan(
                flow.withOrigin(knowing), new Discovery(identity, found.backlog(), found.limits(), found.complete()));
    }

    private static boolean hasColumns(EvolvingSource source, Map<String, String> identity) {
        return !source.knowing(identity).schemas().isEmpty();
    }

    private List<SplitRange> unread(Discovery found, @Nullable Map<String, Long> ends) {
        return found.backlog().stream()
                .map(range -> {
                    String split = range.split().id();
                    long to = Math.min(range.to(), ends == null ? range.to() : ends.getOrDefault(split, range.from()));
                    long from = Math.max(range.from(), readUpTo.getOrDefault(split, range.from()));
                    return new SplitRange(range.split(), Math.min(from, to), to);
                })
                .filter(range -> range.length() > 0)
                .toList();
    }

    private static long sample(Survey survey) {
        long share = USUAL_SAMPLE / Math.max(1, survey.found().backlog().size());
        return Math.min(MOST_SAMPLED_PER_SPLIT, Math.max(LEAST_SAMPLED_PER_SPLIT, share));
    }

    /** The columns that reach the sink: those of the first lane that the steps fit. */
    static Schema output(Flow learned) {
        if (learned.source() instanceof EvolvingSource lanes) {
            for (Schema lane : lanes.schemas()) {
                try {
                    return Transforms.output(learned.transforms(), lane);
                } catch (PipelineException misfit) {
                    // Its records are bad. If no lane fits, the first one's error follows.
                }
            }
        }
        return learned.schema();
    }

    /** A topic of the wrong format teaches nothing, and must not pass for an empty one. */
    private void requireNoBadRecord(EvolvingSource knowing, List<SplitRange> ranges) {
        if (ranges.isEmpty()) {
            return;
        }
        retries.call(() -> {
            Remaining remaining = new Remaining(ranges);
            try (SplitReader reader = knowing.openReader()) {
                reader.assign(ranges);
                while (!remaining.ends.isEmpty()) {
                    reader.poll(Duration.ofMillis(100), remaining);
                }
            }
            return true;
        });
    }

    private final class Remaining implements SplitReader.Output {
        final Map<String, Long> ends = new HashMap<>();
        private long bearable = pipeline.deadLetters().map(DeadLetters::burst).orElse(0L);

        Remaining(List<SplitRange> ranges) {
            ranges.forEach(range -> ends.put(range.split().id(), range.to()));
        }

        @Override
        public void emit(Batch batch) {}

        // Those that pass here are met again, and dealt with, once a record has given the first columns.
        @Override
        public void reject(BadRecordException error, @Nullable Envelope envelope) {
            Set<Long> skipped = pipeline.skips().getOrDefault(error.split().orElse(""), Set.of());
            if (!skipped.contains(error.offset().orElse(-1)) && --bearable < 0) {
                throw error;
            }
        }

        @Override
        public void advance(String split, long nextOffset) {
            ends.remove(split, nextOffset);
        }

        @Override
        public void count(Counter counter, long amount) {}
    }
}
