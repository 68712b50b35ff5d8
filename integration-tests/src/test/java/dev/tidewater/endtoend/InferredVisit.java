package dev.tidewater.endtoend;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Loads the same waves of messages into one table by bounded runs, and into another by streams. It uses no test
 * library, so any engine's JVM can load it.
 */
record InferredVisit(Engine engine, String servers, String topics, Path warehouse) {
    static final String RUNS = "runs";
    static final String STREAMS = "streams";
    static final int PARTITIONS = 3;

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String START = "'ts':1749479136123456,'local':'2025-06-09T14:25:36','geo':{'lat':1.5},"
            + "'items':[{'n':1}],'later':null}";
    // A wave has a message for each partition. Those that a running stream meets add the same columns in any order.
    private static final List<String> FIRST = List.of("{'id':1," + START, "{'id':2," + START, "{'id':3," + START);
    private static final List<String> LATE =
            List.of("{'id':4,'geo':{'city':'Oslo'}}", "{'id':5,'items':[null,{'sku':'a'}]}", "{'id':'006'}");
    private static final List<String> CONFLICTING = List.of(
            "{'id':7,'later':1,'at':'2025-06-09T16:25:36.5+02:00'}",
            "{'id':8,'later':2.5,'at':[]}",
            "{'id':9,'later':'x','at':true}");

    /** Takes the engine, the broker, what the two topics' names start with, and the warehouse. */
    public static void main(String[] args) {
        new InferredVisit(Engine.named(args[0]), args[1], args[2], Path.of(args[3])).load();
    }

    void load() {
        engine.run(pipeline(RUNS));
        send(RUNS, FIRST);
        engine.run(pipeline(RUNS));
        send(RUNS, LATE);
        send(RUNS, CONFLICTING);
        engine.run(pipeline(RUNS));

        try (Job job = engine.start(pipeline(STREAMS))) {
            send(STREAMS, FIRST);
            awaitRows(job, PARTITIONS);
            send(STREAMS, LATE);
            awaitRows(job, 2 * PARTITIONS);
        }
        send(STREAMS, CONFLICTING);
        try (Job job = engine.start(pipeline(STREAMS))) {
            awaitRows(job, PARTITIONS);
        }
    }

    private Pipeline pipeline(String name) {
        return Pipeline.named(name)
                .read(Kafka.at(servers)
                        .topic(topics + name)
                        .format(Json.inferred().types("ts timestamptz").epoch("ts", ChronoUnit.MICROS)))
                .write(IcebergCatalog.local(warehouse).table("db." + name).partitionedBy("month(ts)"))
                .commitEvery(Duration.ofMillis(100));
    }

    private void send(String name, List<String> wave) {
        try (Producer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", servers), new StringSerializer(), new StringSerializer())) {
            for (int partition = 0; partition < PARTITIONS; partition++) {
                String message = wave.get(partition).replace('\'', '"');
                producer.send(new ProducerRecord<>(topics + name, partition, null, message));
            }
        }
    }

    private static void awaitRows(Job job, int rows) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (job.progress().rowsWritten() < rows) {
            if (job.await(Duration.ofMillis(20)).isPresent() || Instant.now().isAfter(deadline)) {
                throw new AssertionError("Expected " + rows + " rows, but the stream stands at " + job.progress());
            }
        }
    }
}
