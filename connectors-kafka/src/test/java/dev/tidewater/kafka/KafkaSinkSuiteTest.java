package dev.tidewater.kafka;

import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.TransactionalSinkSuite;
import dev.tidewater.text.Text;
import java.util.List;

class KafkaSinkSuiteTest extends TransactionalSinkSuite<KafkaTopics> {
    private final Topics topics = new Topics(LocalKafka.shared());
    private final String topic = Topics.newName();

    @Override
    protected KafkaTopics newSink() {
        return topics.kafka()
                .property("ssl.key.password", "hunter2")
                .topic(topic)
                .format(Text.utf8());
    }

    @Override
    protected boolean exists(KafkaTopics sink) {
        return topics.kafka().listTopics().contains(topic);
    }

    @Override
    protected List<String> read(KafkaTopics sink) {
        return topics.values(topic, 0);
    }

    @Override
    protected List<String> secrets() {
        return List.of("hunter2");
    }
}
