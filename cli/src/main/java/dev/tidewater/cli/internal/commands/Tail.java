package dev.tidewater.cli.internal.commands;

import dev.tidewater.cli.PipelineFile;
import dev.tidewater.cli.internal.JsonText;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.kafka.Message;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Prints a topic's last committed messages, oldest first.")
final class Tail extends Action {
    @Parameters(index = "0", paramLabel = "TOPIC", description = "The topic.")
    String topic = "";

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Use the Kafka clusters of this pipeline file, with their properties.")
    @Nullable
    Path file;

    @Option(names = "--servers", paramLabel = "HOST:PORT", description = "Use these bootstrap servers.")
    @Nullable
    String servers;

    @Option(
            names = {"-n", "--messages"},
            paramLabel = "COUNT",
            description = "How many messages; 10 by default.")
    int count = 10;

    @Override
    int run(Shell shell) {
        for (Message message : cluster(shell).tail(topic, count)) {
            Map<String, Object> object = JsonText.object(
                    "partition", message.partition(),
                    "offset", message.offset(),
                    "timestamp", message.timestamp(),
                    "key", Optional.ofNullable(message.key()),
                    "value", Optional.ofNullable(message.value()));
            String text = message.timestamp() + "  " + topic + "-" + message.partition() + "@" + message.offset() + "  "
                    + (message.key() == null ? "" : message.key() + "  ")
                    + Objects.requireNonNullElse(message.value(), "(tombstone)");
            // A control character in a message could command the terminal.
            print(shell, text.replaceAll("\\p{Cc}", "\uFFFD"), object);
        }
        return Exit.OK;
    }

    private Kafka cluster(Shell shell) {
        if (servers != null && file == null) {
            return Kafka.at(servers);
        }
        if (file != null && servers == null) {
            List<Kafka> clusters = PipelineFile.read(file, shell.environment()).parts(Kafka.class);
            Mistake.unless(!clusters.isEmpty(), file + " names no Kafka cluster");
            return clusters.stream()
                    .filter(kafka -> clusters.size() > 1 && kafka.listTopics().contains(topic))
                    .findFirst()
                    .orElse(clusters.get(0));
        }
        throw new Mistake("Say where the topic is, with either --file or --servers");
    }
}
