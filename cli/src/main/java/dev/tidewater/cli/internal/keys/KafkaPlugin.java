package dev.tidewater.cli.internal.keys;

import static dev.tidewater.cli.spi.Shapes.BOOLEAN;
import static dev.tidewater.cli.spi.Shapes.INSTANT;
import static dev.tidewater.cli.spi.Shapes.LONG;
import static dev.tidewater.cli.spi.Shapes.TEXT;
import static dev.tidewater.cli.spi.Shapes.TEXTS;

import dev.tidewater.DeadLetters;
import dev.tidewater.Format;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.cli.spi.Block;
import dev.tidewater.cli.spi.Choice;
import dev.tidewater.cli.spi.Key;
import dev.tidewater.cli.spi.Offer;
import dev.tidewater.cli.spi.Plugin;
import dev.tidewater.cli.spi.Plugins;
import dev.tidewater.cli.spi.Shape;
import dev.tidewater.cli.spi.Shapes;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.kafka.KafkaSink;
import dev.tidewater.kafka.KafkaTopics;
import dev.tidewater.kafka.Metadata;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Kafka as a source and a sink, and the replay of the messages that a pipeline set aside. */
public final class KafkaPlugin implements Plugin {
    @Override
    public List<Offer<Source>> sources() {
        return List.of(
                new Offer<>("kafka", "Kafka topics.", KafkaPlugin::source),
                new Offer<>(
                        "dead-letters", "The messages that a pipeline set aside, decoded anew.", KafkaPlugin::replay));
    }

    @Override
    public List<Offer<Sink>> sinks() {
        return List.of(new Offer<>("kafka", "A Kafka topic.", KafkaPlugin::sink));
    }

    private static Block<Kafka> cluster() {
        Key<String[]> servers = Key.required("servers", TEXTS, "Bootstrap servers, each as host:port.");
        return Block.of(values -> Kafka.at(String.join(",", values.get(servers))), servers)
                .each(
                        "properties",
                        Shapes.ANY_TEXT,
                        "Properties of Kafka's clients, such as security.protocol.",
                        Kafka::property)
                .then((kafka, values) -> values.share(kafka));
    }

    private static Shape<KafkaTopics> source() {
        Key<String[]> topic = Key.optional("topic", TEXTS, "The topics to read.");
        Key<String> pattern =
                Key.optional("topic-pattern", TEXT, "A regular expression for whole names, in place of topic.");
        Key<Format> format = Key.required("format", Plugins.FORMAT, "How a message's value becomes a row.");
        return cluster()
                .then(
                        (kafka, values) -> values.find(topic)
                                .map(kafka::topics)
                                .orElseGet(() -> kafka.topicsMatching(values.get(pattern)))
                                .format(values.get(format)),
                        topic,
                        pattern,
                        format)
                .exactlyOneOf("topic", "topic-pattern")
                .option(
                        "key",
                        keyColumn(),
                        "Adds the message's key as a column: text, unless binary or format is given.",
                        KafkaPlugin::apply)
                .option(
                        "key-format",
                        Plugins.FORMAT,
                        "How a message's key gives the upsert key, by which a tombstone deletes.",
                        KafkaTopics::keyFormat)
                .flag("ignore-tombstones", "Lets no tombstone delete a row.", KafkaTopics::ignoreTombstones)
                .option(
                        "metadata",
                        metadata(),
                        "Adds columns such as kafka_offset. With keys, each value is the column's name.",
                        KafkaPlugin::apply)
                .option("start", start(), "Where the very first run starts.", KafkaPlugin::apply)
                .option("end", end(), "Where the stream ends by itself.", KafkaPlugin::apply)
                .option(
                        "mirror-offsets-to",
                        TEXT,
                        "A consumer group that gets the offsets after each commit, for dashboards.",
                        KafkaTopics::mirrorOffsetsTo)
                .flag(
                        "skip-lost-offsets",
                        "Goes on when Kafka has deleted messages before they were read.",
                        KafkaTopics::skipLostOffsets);
    }

    private static Shape<UnaryOperator<KafkaTopics>> keyColumn() {
        Key<String> column = Key.optional("column", TEXT, "Its name; kafka_key by default.");
        Key<Boolean> binary = Key.optional("binary", BOOLEAN, "Keeps the key's bytes.");
        Key<Format> format = Key.optional("format", Plugins.FORMAT, "Decodes the key into a struct.");
        return Block.<UnaryOperator<KafkaTopics>>of(
                        values -> topics -> {
                            String name = values.find(column).orElse("kafka_key");
                            return values.find(binary).orElse(false)
                                    ? topics.withBinaryKey(name)
                                    : values.find(format)
                                            .map(given -> topics.withKey(given, name))
                                            .orElseGet(() -> topics.withKey(name));
                        },
                        column,
                        binary,
                        format)
                .atMostOneOf("binary", "format");
    }

    private static Shape<UnaryOperator<KafkaTopics>> metadata() {
        Block<UnaryOperator<KafkaTopics>> named = Block.of(values -> UnaryOperator.identity());
        for (Metadata field : Metadata.values()) {
            String name = field.name().toLowerCase(Locale.ROOT);
            named = named.option(
                    name,
                    TEXT,
                    "The column for the " + name + ".",
                    (before, column) -> topics -> before.apply(topics).withMetadata(field, column));
        }
        return Shapes.plainOrKeys(
                Shapes.oneOrMore(Shapes.oneOf(List.of(Metadata.values())))
                        .map(fields -> topics -> topics.withMetadata(fields.toArray(new Metadata[0]))),
                named);
    }

    private static Shape<UnaryOperator<KafkaTopics>> start() {
        return new Choice<UnaryOperator<KafkaTopics>>(
                "start",
                List.of(
                        Steps.bare(
                                "earliest",
                                "At the oldest message. This is the default.",
                                KafkaTopics::startAtEarliest),
                        Steps.bare("latest", "After what the topics hold.", KafkaTopics::startAtLatest),
                        Steps.of("time", INSTANT, "At the first message of this time or later.", KafkaTopics::startAt),
                        Steps.of(
                                "offsets",
                                Shapes.mapOf(LONG),
                                "At these offsets, by partition, as in clicks-0: 120.",
                                KafkaTopics::startAt),
                        Steps.of("group", TEXT, "Where this consumer group stands.", KafkaTopics::startAtGroup)));
    }

    private static Shape<UnaryOperator<KafkaTopics>> end() {
        return new Choice<UnaryOperator<KafkaTopics>>(
                "end",
                List.of(
                        Steps.bare(
                                "latest", "After what the topics hold when the run starts.", KafkaTopics::endAtLatest),
                        Steps.of(
                                "time", INSTANT, "Before the first message of this time or later.", KafkaTopics::endAt),
                        Steps.of(
                                "offsets",
                                Shapes.mapOf(LONG),
                                "Before these offsets, by partition.",
                                KafkaTopics::endAt)));
    }

    private static KafkaTopics apply(KafkaTopics topics, UnaryOperator<KafkaTopics> step) {
        return step.apply(topics);
    }

    // The first option of a sink turns the topic into one, so each is written for both types.
    private static Shape<Sink> sink() {
        Key<String> topic = Key.required("topic", TEXT, "The topic to write. A missing one is created.");
        Key<Format> format =
                Key.optional("format", Plugins.FORMAT, "How a row becomes a message's value. Dead letters need none.");
        return cluster()
                .<Sink>then(
                        (kafka, values) -> {
                            KafkaTopics plain = kafka.topic(values.get(topic));
                            return values.find(format).map(plain::format).orElse(plain);
                        },
                        topic,
                        format)
                .option(
                        "key-from",
                        TEXT,
                        "The column that gives the key.",
                        (sink, column) -> withOptions(sink).keyFrom(column))
                .option(
                        "key-format",
                        Plugins.FORMAT,
                        "Encodes the key from the columns that this format takes.",
                        (sink, key) -> withOptions(sink).keyFrom(key))
                .atMostOneOf("key-from", "key-format")
                .option(
                        "upsert",
                        TableKeys.upsertKey(),
                        "Writes changes of this key, and deletes as tombstones. [] is the source's own key.",
                        (sink, keys) -> withOptions(sink).upsert(keys))
                .option(
                        "headers-from",
                        TEXT,
                        "The map or list column that gives the headers.",
                        (sink, column) -> withOptions(sink).headersFrom(column))
                .option(
                        "timestamp-from",
                        TEXT,
                        "The column that gives the timestamp.",
                        (sink, column) -> withOptions(sink).timestampFrom(column))
                .option(
                        "partition-from",
                        TEXT,
                        "The column that gives the partition.",
                        (sink, column) -> withOptions(sink).partitionFrom(column))
                .flag(
                        "rows-only",
                        "Keeps no key, header, timestamp or tombstone of a source message.",
                        sink -> withOptions(sink).rowsOnly());
    }

    // A topic without options stays as it is, because only that can also take dead letters.
    private static KafkaSink withOptions(Sink sink) {
        return sink instanceof KafkaTopics plain ? plain.asSink() : (KafkaSink) sink;
    }

    private static Shape<Source> replay() {
        Key<Source> from = Key.required("from", Plugins.SOURCE, "The table of dead letters.");
        Key<String> pipeline = Key.required("pipeline", TEXT, "The name of the pipeline that set them aside.");
        Key<Format> format = Key.required("format", Plugins.FORMAT, "How to decode them now.");
        return Block.of(
                values -> DeadLetters.replay(values.get(from), values.get(pipeline), values.get(format)),
                from,
                pipeline,
                format);
    }
}
