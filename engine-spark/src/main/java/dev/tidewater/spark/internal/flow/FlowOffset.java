package dev.tidewater.spark.internal.flow;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.tidewater.PipelineException;
import java.util.Map;
import org.apache.spark.sql.connector.read.streaming.Offset;

/**
 * The end of a micro-batch, as Spark's checkpoint stores it. It also holds the batch's start, so that a replay reads the
 * same ranges even where the start was "latest", which Spark does not store.
 */
final class FlowOffset extends Offset {
    /** Before the first batch. */
    static final FlowOffset NONE = new FlowOffset(new Ranges(Map.of(), Map.of(), Map.of()));

    private static final ObjectMapper JSON = new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

    private final Ranges ranges;

    /** The source's identity, and the batch's offsets by split. */
    record Ranges(Map<String, String> identity, Map<String, Long> from, Map<String, Long> to) {}

    FlowOffset(Ranges ranges) {
        this.ranges = ranges;
    }

    static FlowOffset parse(String json) {
        try {
            return new FlowOffset(JSON.readValue(json, Ranges.class));
        } catch (JsonProcessingException e) {
            throw new PipelineException("The query's checkpoint was written for another kind of source: " + json, e);
        }
    }

    Ranges ranges() {
        return ranges;
    }

    @Override
    public String json() {
        return JSON.valueToTree(ranges).toString();
    }
}
