package dev.tidewater.iceberg.internal.catalog;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.iceberg.PendingUpdate;
import org.junit.jupiter.api.Test;

class IcebergVersionTest {
    @Test
    void anIcebergWithoutValidateWithIsRefusedNamingItsJar() {
        // An interface from the same jar that lacks the method, as an old SnapshotUpdate does.
        assertThatThrownBy(() -> IcebergVersion.check(PendingUpdate.class))
                .hasMessageContainingAll("validateWith", ".jar has no", "1.11");
    }
}
