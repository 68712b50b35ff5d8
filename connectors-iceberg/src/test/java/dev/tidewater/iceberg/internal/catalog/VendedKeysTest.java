package dev.tidewater.iceberg.internal.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.spi.TransientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VendedKeysTest {
    private int minute;
    private boolean catalogIsDown;
    private final VendedKeys keys = new VendedKeys(this::vendForAnHour, () -> at(minute));

    @Test
    void keysAreRenewedHalfWayToTheirEnd() {
        assertThat(keyAt(0)).isEqualTo("from minute 0");
        assertThat(keyAt(29)).isEqualTo("from minute 0");
        assertThat(keyAt(31)).isEqualTo("from minute 31");
    }

    @Test
    void anOutageIsRiddenOutForAsLongAsTheKeysLast() {
        keyAt(0);
        catalogIsDown = true;

        assertThat(keyAt(31)).isEqualTo("from minute 0");
        assertThat(keyAt(59)).isEqualTo("from minute 0");
        assertThatThrownBy(() -> keyAt(60)).isInstanceOf(TransientException.class);

        catalogIsDown = false;
        assertThat(keyAt(60)).isEqualTo("from minute 60");
    }

    private String keyAt(int time) {
        minute = time;
        return keys.resolveCredentials().accessKeyId();
    }

    private Map<String, String> vendForAnHour() {
        if (catalogIsDown) {
            throw new TransientException("The catalog is down", null);
        }
        return Map.of(
                KeyVendor.KEY_ID,
                "from minute " + minute,
                KeyVendor.SECRET_KEY,
                "secret",
                KeyVendor.SESSION_TOKEN,
                "token",
                KeyVendor.LAPSES_AT,
                Long.toString(at(minute + 60).toEpochMilli()));
    }

    private static Instant at(int minute) {
        return Instant.EPOCH.plus(Duration.ofMinutes(minute));
    }
}
