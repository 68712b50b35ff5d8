package dev.tidewater.endtoend;

import dev.tidewater.Pipeline;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/** A relay between two topics, and a program that runs it in any engine's JVM. */
final class RelayStream {
    private RelayStream() {}

    static Pipeline pipeline(String servers, String in, String out) {
        Kafka kafka = Kafka.at(servers);
        return Pipeline.named("relay")
                .read(kafka.topic(in).format(Text.utf8()))
                .mapText(message -> message.toUpperCase(Locale.ROOT))
                .write(kafka.topic(out).format(Text.utf8()))
                .commitEvery(Duration.ofMillis(100));
    }

    /** Takes the engine, the broker, the two topics, and a file whose appearance stops the stream. */
    public static void main(String[] args) {
        OrdersStream.runUntil(Path.of(args[4]), args[0], pipeline(args[1], args[2], args[3]));
    }
}
