package dev.tidewater.kafka.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TransactionTimeoutsTest {
    @Test
    void onlyAPipelineWhoseTransactionHasTimedOutGetsLongerOnes() {
        TransactionTimeouts.failedAfter(Duration.ofSeconds(31), "quick");
        TransactionTimeouts.failedAfter(Duration.ofSeconds(70), "slow");

        assertThat(TransactionTimeouts.addedTo(Map.of(), "quick")).containsValue("60000");
        assertThat(TransactionTimeouts.addedTo(Map.of(), "slow")).containsValue("900000");
    }
}
