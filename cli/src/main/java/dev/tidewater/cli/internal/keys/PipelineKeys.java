package dev.tidewater.cli.internal.keys;

import static dev.tidewater.cli.spi.Shapes.DURATION;
import static dev.tidewater.cli.spi.Shapes.LONG;
import static dev.tidewater.cli.spi.Shapes.SHARE;
import static dev.tidewater.cli.spi.Shapes.TEXT;

import dev.tidewater.DeadLetters;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.cli.internal.JsonText;
import dev.tidewater.cli.spi.Block;
import dev.tidewater.cli.spi.Key;
import dev.tidewater.cli.spi.Plugins;
import dev.tidewater.cli.spi.Shape;
import dev.tidewater.cli.spi.Shapes;
import dev.tidewater.cli.spi.Values;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The top level of a pipeline file. */
public final class PipelineKeys {
    static final Key<List<UnaryOperator<Flow>>> TRANSFORMS =
            Key.optional("transforms", Shapes.listOf(Plugins.TRANSFORM), "Steps, in order.");

    private PipelineKeys() {}

    public static Shape<Pipeline> pipeline() {
        Key<Pipeline.Named> name = Key.required(
                "name",
                TEXT.map(Pipeline::named),
                "The name under which the sink keeps the position. A new name starts afresh.");
        Key<Source> source = Key.required("source", Plugins.SOURCE, "Where rows come from.");
        Key<Sink> sink = Key.required("sink", Plugins.SINK, "Where rows go.");
        return Block.of(
                        values -> transformed(values.get(name).read(values.get(source)), values)
                                .write(values.get(sink)),
                        name,
                        source,
                        TRANSFORMS,
                        sink)
                .option(
                        "commit-every",
                        DURATION,
                        "How often rows become visible; 30s by default.",
                        Pipeline::commitEvery)
                .option(
                        "retry-for",
                        DURATION,
                        "How long an outage may last. By default a stream waits for ever, and a bounded run 10m.",
                        Pipeline::retryFor)
                .option(
                        "dead-letters",
                        deadLetters(),
                        "Sets bad records aside, instead of stopping at the first.",
                        Pipeline::deadLetters)
                .each(
                        "skip",
                        Shapes.oneOrMore(LONG),
                        "Offsets to pass over, by split, as an error names them.",
                        PipelineKeys::skip);
    }

    public static Map<String, Object> schema() {
        Map<String, Object> schema = JsonText.object("$schema", "http://json-schema.org/draft-07/schema#");
        schema.putAll(pipeline().schema());
        schema.put("title", "Tidewater pipeline");
        schema.put("definitions", Plugins.definitions());
        return schema;
    }

    static Flow transformed(Flow start, Values values) {
        Flow flow = start;
        for (UnaryOperator<Flow> step : values.find(TRANSFORMS).orElse(List.of())) {
            flow = step.apply(flow);
        }
        return flow;
    }

    private static Shape<DeadLetters> deadLetters() {
        Key<Sink> to = Key.required("to", Plugins.SINK, "An Iceberg table or a Kafka topic.");
        return Block.of(values -> DeadLetters.to(values.get(to)), to)
                .flag("without-payload", "Keeps no key, value or header.", DeadLetters::withoutPayload)
                .option(
                        "stop-above-share",
                        SHARE,
                        "Stops the run when more than this share of records is bad; 0.1 by default.",
                        (letters, share) -> letters.stopAbove(share, letters.burst()))
                .option(
                        "stop-above-count",
                        LONG,
                        "How many bad records are borne beyond that share; 1000 by default.",
                        (letters, count) -> letters.stopAbove(letters.share(), count));
    }

    private static Pipeline skip(Pipeline pipeline, String split, List<Long> offsets) {
        Pipeline skipping = pipeline;
        for (long offset : offsets) {
            skipping = skipping.skip(split, offset);
        }
        return skipping;
    }
}
