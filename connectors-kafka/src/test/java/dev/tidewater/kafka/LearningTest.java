package dev.tidewater.kafka;

import static dev.tidewater.kafka.TestTopic.bytes;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.spi.EvolvingSource;
import dev.tidewater.spi.Lanes;
import dev.tidewater.text.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LearningTest {
    @Test
    void aMalformedMessageWhoseKeyIsNewToItsLaneIsABadRecordAndAsksForNoFurtherClaim() {
        TestTopic topic = TestTopic.create(1)
                .send(0, System.currentTimeMillis(), bytes("{\"id\":1}"), "{\"type\":\"click\"}")
                .send(0, System.currentTimeMillis(), bytes("{\"id\":2}"), "torn");
        EvolvingSource source =
                topic.source().format(Json.inferred()).withKey(Json.inferred()).inLanes(new Lanes("type", 10));

        Map<String, String> learned =
                source.learn(Map.of(), Reading.discover(source).backlog(), Long.MAX_VALUE);

        assertThatThrownBy(() -> Reading.ofBacklog(source.knowing(learned)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("offset 1");
    }
}
