package dev.tidewater.examples;

import dev.tidewater.Engine;
import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.UserFunction;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Text;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** An application that copies one topic to another, exactly once, through a function of the user's if there is one. */
final class KafkaRelay {
    private static final String IN_TOPIC = "KAFKA_IN_TOPIC";
    private static final String OUT_TOPIC = "KAFKA_OUT_TOPIC";
    private static final String[] DEMO_MESSAGES = {"first message", "# a comment", "last message"};

    private KafkaRelay() {}

    /** What the container runs. It has no demo, so that a missing variable is an error. */
    public static void main(String[] args) {
        try {
            serve(Engine.named("embedded"), System.out);
        } catch (Environment.MissingVariableException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    static void run(Engine engine, Path directory, PrintStream out) {
        if (Environment.optional(IN_TOPIC).isEmpty()
                && Environment.optional(OUT_TOPIC).isEmpty()) {
            demonstrate(engine, String.valueOf(directory.getFileName()), out);
        } else {
            serve(engine, out);
        }
    }

    private static Pipeline relay(Kafka kafka, String from, String to) {
        Flow messages = Pipeline.named("relay-" + from).read(kafka.topic(from).format(Text.utf8()));
        return function()
                .map(messages::mapText)
                .orElse(messages)
                .write(kafka.topic(to).format(Text.utf8()))
                .commitEvery(Duration.ofSeconds(Environment.optional("COMMIT_SECONDS")
                        .map(Long::parseLong)
                        .orElse(1L)));
    }

    private static Optional<UserFunction> function() {
        Optional<String> sha256 = Environment.optional("USER_FUNCTION_SHA256");
        return Environment.optional("USER_FUNCTION_URI")
                .map(UserFunction::from)
                .map(function -> sha256.map(function::sha256).orElse(function));
    }

    private static void serve(Engine engine, PrintStream out) {
        Pipeline relay = relay(
                Kafka.at(Environment.required("KAFKA_BROKERS", "the brokers, as host:port with commas between")),
                Environment.required(IN_TOPIC, "the topic to read"),
                Environment.required(OUT_TOPIC, "the topic to write"));
        out.println(relay);
        Job job = engine.start(relay);
        Host.find().beforeShutdown(() -> {
            job.close();
            out.printf(
                    "Stopped. This run committed %d of the %d messages that it read.%n",
                    job.progress().rowsWritten(), job.progress().rowsRead());
        });
        out.println("Relaying until stopped.");
        job.await();
    }

    private static void demonstrate(Engine engine, String run, PrintStream out) {
        out.println(IN_TOPIC + " and " + OUT_TOPIC + " are not set, so this is a demo.");
        try (Servers servers = new Servers(out)) {
            Kafka kafka = servers.kafka();
            kafka.produce(run + "-in", DEMO_MESSAGES);
            Pipeline relay = relay(kafka, run + "-in", run + "-out");
            out.printf("%n%s%n", relay);
            try (Job job = engine.start(relay)) {
                Console.awaitRead(job, DEMO_MESSAGES.length);
            }
            Console.tail(kafka, run + "-out", out);
        }
    }
}
