package dev.tidewater.kafka.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.kafka.internal.fetch.KafkaEnvelope;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Lanes;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One pass over some messages, from which formats learn their columns. */
public final class Study implements MessageHandler, SplitReader.Output {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Decoding decoding;
    private final LaneFinder finder;
    private final long mostPerRange;
    private final Set<String> lanes;
    private final Map<String, List<Lesson>> lessons = new HashMap<>();
    private final Map<String, Long> seen = new HashMap<>();
    private final Map<String, Long> ends = new HashMap<>();

    public Study(Decoding decoding, long mostPerRange) {
        this.decoding = decoding;
        this.mostPerRange = mostPerRange;
        finder = new LaneFinder(decoding);
        lanes = new HashSet<>(decoding.knownLanes());
    }

    /** Returns the entries of the position's identity that the messages change or add. */
    public Map<String, String> of(Connection connection, List<SplitRange> ranges) {
        List<SplitRange> filled =
                ranges.stream().filter(range -> range.length() > 0).toList();
        filled.forEach(range -> ends.put(range.split().id(), range.to()));
        if (!filled.isEmpty()) {
            // Whether lost offsets stop the run is for the tasks to say.
            try (SplitReader reader = new KafkaReader(connection, this, true, KafkaReader.LARGEST_MESSAGE)) {
                reader.assign(filled);
                while (!ends.isEmpty()) {
                    if (Thread.currentThread().isInterrupted()) {
                        throw new PipelineException("interrupted while reading messages for their columns");
                    }
                    reader.poll(POLL, this);
                }
            }
        }
        Map<String, String> news = new HashMap<>();
        lessons.values().stream()
                .flatMap(List::stream)
                .filter(Lesson::hasLearned)
                .forEach(lesson -> news.put(lesson.entry(), lesson.learner().learned()));
        return news;
    }

    @Override
    public boolean handle(String split, List<KafkaEnvelope> messages, SplitReader.Output output) {
        long wanted = mostPerRange - seen.getOrDefault(split, 0L);
        int taken = (int) Math.min(wanted, messages.size());
        messages.subList(0, taken).forEach(this::observe);
        seen.merge(split, (long) taken, Long::sum);
        return taken < wanted;
    }

    private void observe(Envelope message) {
        String lane = finder.laneOf(message);
        List<Lesson> ofLane = lessons.get(lane);
        if (ofLane != null) {
            ofLane.forEach(lesson -> lesson.observe(message));
            return;
        }
        Lanes wanted = decoding.lanes();
        if (lanes.contains(lane) || wanted == null || lanes.size() < wanted.most()) {
            List<Lesson> first = decoding.lessons(lane);
            first.forEach(lesson -> lesson.observe(message));
            // A lane that has learned nothing is not stored, so it must not count towards the limit.
            if (lanes.contains(lane) || first.stream().anyMatch(Lesson::hasLearned)) {
                lanes.add(lane);
                lessons.put(lane, first);
            }
        }
    }

    @Override
    public void advance(String split, long nextOffset) {
        ends.remove(split, nextOffset);
    }

    @Override
    public void emit(Batch batch) {}

    /** A message that cannot be read teaches nothing, and is for the tasks to report. */
    @Override
    public void reject(BadRecordException error, @Nullable Envelope envelope) {}

    @Override
    public void count(Counter counter, long amount) {}
}
