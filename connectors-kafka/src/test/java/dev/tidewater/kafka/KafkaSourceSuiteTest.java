package dev.tidewater.kafka;

import dev.tidewater.Source;
import dev.tidewater.testkit.SourceSuite;
import java.util.List;
import org.apache.kafka.clients.producer.Producer;

class KafkaSourceSuiteTest extends SourceSuite {
    private static final String PASSWORD = "correct-horse-battery";

    /** Commit markers and an aborted transaction leave gaps in the middle and at the end of the first partition. */
    @Override
    protected Source newSource(List<List<String>> splits) {
        TestTopic topic = TestTopic.create(splits.size());
        List<String> first = splits.get(0);
        try (Producer<byte[], byte[]> producer = topic.transactionalProducer()) {
            producer.beginTransaction();
            topic.send(producer, 0, first.subList(0, first.size() / 2));
            producer.commitTransaction();
            producer.beginTransaction();
            topic.send(producer, 0, List.of("aborted"));
            producer.abortTransaction();
            producer.beginTransaction();
            topic.send(producer, 0, first.subList(first.size() / 2, first.size()));
            producer.commitTransaction();
        }
        topic.awaitStableOffset(first.size() + 4L);
        for (int partition = 1; partition < splits.size(); partition++) {
            topic.send(partition, splits.get(partition));
        }
        return topic.source(topic.kafka().property("ssl.key.password", PASSWORD));
    }

    @Override
    protected List<String> secrets() {
        return List.of(PASSWORD);
    }
}
