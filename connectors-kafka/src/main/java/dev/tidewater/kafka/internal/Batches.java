package dev.tidewater.kafka.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.kafka.internal.fetch.KafkaEnvelope;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Lanes;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.spi.SplitReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Turns messages into batches, each of one lane. */
final class Batches implements MessageHandler {
    private final Decoding decoding;
    private final boolean canLearn;
    private final LaneFinder finder;
    private final int knownLanes;
    private final Map<String, BatchBuilder> builders = new HashMap<>();
    private final List<BatchBuilder> inUse = new ArrayList<>();
    private final @Nullable BatchBuilder only;
    private boolean isFull;

    /** Takes whether a coordinator is there to learn from a message that has more than the known columns. */
    Batches(Decoding decoding, boolean canLearn) {
        this.decoding = decoding;
        this.canLearn = canLearn;
        finder = new LaneFinder(decoding);
        knownLanes = decoding.knownLanes().size();
        only = decoding.lanes() == null ? newBuilder(Decoding.ONLY_LANE) : null;
    }

    @Override
    public boolean handle(String split, List<KafkaEnvelope> messages, SplitReader.Output output) {
        int first = 0;
        for (int i = 0; i < messages.size(); i++) {
            KafkaEnvelope message = messages.get(i);
            try {
                add(split, message);
            } catch (BadRecordException e) {
                output.reject(e.at(split, message.offset()), message);
            }
            if (isFull) {
                emit(split, messages.subList(first, i + 1), output);
                first = i + 1;
            }
        }
        emit(split, first == 0 ? messages : messages.subList(first, messages.size()), output);
        return true;
    }

    private void emit(String split, List<KafkaEnvelope> messages, SplitReader.Output output) {
        for (BatchBuilder builder : inUse) {
            builder.emit(split, new Messages(messages), output);
        }
        inUse.clear();
        isFull = false;
    }

    private void add(String split, KafkaEnvelope message) {
        String lane = only != null ? Decoding.ONLY_LANE : finder.laneOf(message);
        BatchBuilder builder = only != null ? only : builderOf(lane);
        if (builder.begin()) {
            inUse.add(builder);
        }
        try {
            builder.add(message);
            isFull = builder.isFull();
        } catch (OutgrownSchemaException e) {
            throw outgrown(e, lane, split, message);
        }
    }

    private BatchBuilder builderOf(String lane) {
        // Lanes without columns are all alike, and data can name any number of them.
        String name = decoding.schema(lane) == null ? "\0" : lane;
        return builders.computeIfAbsent(name, this::newBuilder);
    }

    private BatchBuilder newBuilder(String lane) {
        RowLayout layout = decoding.layout(lane);
        Schema schema = decoding.schema(lane);
        return new BatchBuilder(
                layout, schema == null ? layout.schema() : schema, schema != null || decoding.lanes() == null);
    }

    // Claiming again for a message that teaches nothing would go on for ever.
    private PipelineException outgrown(
            OutgrownSchemaException cause, String lane, String split, KafkaEnvelope message) {
        Lanes lanes = decoding.lanes();
        if (lanes != null
                && knownLanes >= lanes.most()
                && !decoding.knownLanes().contains(lane)) {
            return new BadRecordException(
                    "'" + lane + "' would need a schema of its own, and there are " + lanes.most() + " already");
        }
        if (!teaches(lane, message)) {
            return new BadRecordException(String.valueOf(cause.getMessage()));
        }
        String place = split + ", offset " + message.offset() + ": " + cause.getMessage();
        return canLearn
                ? new OutgrownSchemaException(place)
                : new PipelineException(place + ". The columns were fixed from the first messages, since they can"
                        + " change only on the way to a sink, with no limit(...). Declare them in the format.");
    }

    private boolean teaches(String lane, Envelope message) {
        List<Lesson> lessons = decoding.lessons(lane);
        lessons.forEach(lesson -> lesson.observe(message));
        return lessons.stream().anyMatch(Lesson::hasLearned);
    }
}
