package dev.tidewater.kafka.internal;

import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Pattern;

/** Which topics to read. Names are opaque: some Kafka-compatible services allow characters that Kafka does not. */
public sealed interface TopicSelection extends Serializable {
    boolean includes(String topic);

    record Named(List<String> names) implements TopicSelection {
        public Named {
            names = List.copyOf(new LinkedHashSet<>(names));
            if (names.isEmpty() || names.stream().anyMatch(String::isBlank)) {
                throw new IllegalArgumentException("Name at least one topic, and leave no name blank: " + names);
            }
        }

        @Override
        public boolean includes(String topic) {
            return names.contains(topic);
        }

        @Override
        public String toString() {
            return (names.size() == 1 ? "topic '" : "topics '") + String.join("', '", names) + "'";
        }
    }

    record Matching(Pattern pattern) implements TopicSelection {
        @Override
        public boolean includes(String topic) {
            return pattern.matcher(topic).matches();
        }

        @Override
        public String toString() {
            return "topics matching '" + pattern + "'";
        }
    }
}
