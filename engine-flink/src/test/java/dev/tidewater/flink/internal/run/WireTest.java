package dev.tidewater.flink.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.PipelineException;
import dev.tidewater.flink.internal.job.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SourceEvent;
import org.junit.jupiter.api.Test;

class WireTest {
    @Test
    void aMessageAboveFlinksLimitTravelsInSmallPartsAndTheNextFollowsIt() {
        String words = "x".repeat(11 << 20);
        List<SourceEvent> parts = new ArrayList<>();
        Wire.send(new Message.Failed(7, new PipelineException(words)), parts::add);
        Wire.send(new Message.Flush(true), parts::add);

        Wire wire = new Wire();
        List<Message> received =
                parts.stream().flatMap(part -> wire.receive(part).stream()).toList();

        assertThat(parts).allMatch(part -> Bytes.of(part).length < 2 << 20);
        assertThat(received).hasSize(2).endsWith(new Message.Flush(true));
        assertThat(words.equals(((Message.Failed) received.get(0)).fault().getMessage()))
                .isTrue();
    }
}
