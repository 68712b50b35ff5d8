package dev.tidewater.examples;

import dev.tidewater.Job;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.kafka.Message;
import java.io.PrintStream;
import java.time.Duration;

/** What the examples do to follow a pipeline and show its results. */
final class Console {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);
    private static final int MESSAGES_SHOWN = 20;

    private Console() {}

    /** Waits until a stream has committed what came of this many records, or has ended. */
    static void awaitRead(Job job, long records) {
        boolean ended = false;
        while (!ended && job.progress().rowsRead() < records) {
            ended = job.await(BETWEEN_LOOKS).isPresent();
        }
    }

    static void tail(Kafka kafka, String topic, PrintStream out) {
        out.printf("%nTopic %s holds:%n", topic);
        for (Message message : kafka.tail(topic, MESSAGES_SHOWN)) {
            out.printf(
                    "  partition %d, offset %d, %s: %s%n",
                    message.partition(), message.offset(), message.timestamp(), message.value());
        }
    }
}
