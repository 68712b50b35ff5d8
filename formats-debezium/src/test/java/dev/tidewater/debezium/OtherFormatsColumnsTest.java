package dev.tidewater.debezium;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class OtherFormatsColumnsTest {
    @Test
    void columnsThatARegistryFormatStoredAreRefusedByName() {
        assertThatThrownBy(() ->
                        Debezium.json().knowing("{\"columns\":\"id long\"}").schema())
                .hasMessageContaining("learned by another format");
    }
}
