package dev.tidewater.examples.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.testkit.Fault;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.testkit.Row;
import dev.tidewater.testkit.Step;
import dev.tidewater.testkit.TransformDriver;
import dev.tidewater.text.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The code in docs/testing.md. */
class TestingSnippetsTest {
    @Test
    void transformsRunWithoutAServer() {
        Json json = Json.of("user_id long, url string");
        Flow flow = Pipeline.named("clicks")
                .read(Kafka.at("localhost:9092").topic("clicks").format(json))
                .filter("user_id > 0")
                .select("url");
        TransformDriver driver = TransformDriver.of(flow);

        assertThat(driver.rows(List.of(7L, "/home"), List.of(0L, "/bot"))).containsExactly(Map.of("url", "/home"));
        assertThat(driver.messages(json, "{\"user_id\": 7, \"url\": \"/a\"}")).containsExactly(Map.of("url", "/a"));
    }

    @Test
    void aLostReplyAddsNoRowTwice() {
        MemorySource source = MemorySource.of(Json.of("url string").schema());
        source.append("clicks-0", "/home");
        MemorySink sink = MemorySink.create();
        Faults faults = Faults.create();
        Fault lostReply = faults.at(Step.AFTER_COMMIT).once().failTransiently();

        EmbeddedEngine.create().run(Pipeline.named("clicks").read(source).write(faults.around(sink)));

        assertThat(lostReply.hasStruck()).isTrue();
        assertThat(sink.rows()).containsExactly(Row.of("clicks-0", 0, "/home"));
    }
}
