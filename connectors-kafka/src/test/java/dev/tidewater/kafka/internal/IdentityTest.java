package dev.tidewater.kafka.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.kafka.internal.fetch.Cluster;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class IdentityTest {
    private static final Uuid ID = new Uuid(7, 7);

    @Test
    void brokersThatGiveNoIdsAreTolerated() {
        Map<String, String> withoutIds = identity(Map.of(), null, Uuid.ZERO_UUID);

        assertThat(identity(withoutIds, null, Uuid.ZERO_UUID)).isEqualTo(withoutIds);
        assertThat(identity(withoutIds, "cluster", ID)).containsValues("cluster", ID.toString());
    }

    @Test
    void anIdOnceKnownIsNotForgotten() {
        Map<String, String> withIds = identity(Map.of(), "cluster", ID);

        assertThat(identity(withIds, null, Uuid.ZERO_UUID)).isEqualTo(withIds);
    }

    private static Map<String, String> identity(Map<String, String> stored, String clusterId, Uuid topicId) {
        TopicSelection selection = new TopicSelection.Named(List.of("a"));
        Identity.checkSource(stored, Connection.to("127.0.0.1:1"), Identity.of(clusterId), selection);
        return Identity.merge(stored, Identity.of(clusterId), List.of(new Cluster.Topic("a", topicId, 1, false)));
    }
}
