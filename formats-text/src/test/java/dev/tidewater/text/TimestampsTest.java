package dev.tidewater.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampsTest {
    private static final OffsetDateTime MOMENT = OffsetDateTime.parse("2025-06-09T14:25:36.123456Z");

    @Test
    void epochMicrosecondsKeepTheirLastThreeDigitsAndNeedTheirUnit() {
        String message = "{\"ts\":1749479136123456}";
        Json json = Json.of("ts timestamptz");

        assertThat(Rows.row(json.epoch("ts", ChronoUnit.MICROS), message)).containsExactly(MOMENT);
        assertThat(Rows.refusal(json, message)).contains(".epoch(\"ts\", unit)");
        assertThat(Learning.of(Json.inferred()).from(message).row(message)).containsExactly(1749479136123456L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2025-06-09T14:25:36.123456+00:00",
                "2025-06-09T14:25:36.123456-00:00",
                "2025-06-09t14:25:36.123456z",
                "2025-06-09 14:25:36.123456000Z",
                "2025-06-09T19:55:36.123456+05:30"
            })
    void everyRfc3339FormGivesTheSameInstantDeclaredOrInferred(String text) {
        String message = "{\"ts\":\"" + text + "\"}";

        assertThat(Rows.row(Json.of("ts timestamptz"), message)).containsExactly(MOMENT);
        assertThat(Learning.of(Json.inferred()).from(message).row(message)).containsExactly(MOMENT);
    }

    @Test
    void inferenceNeverTakesAZonelessTimestampForAnInstantNorTheReverse() {
        String zoneless = "{'ts':'2025-06-09T14:25:36.123456'}";
        String zoned = "{'ts':'2025-06-09T14:25:36.123456Z'}";
        LocalDateTime local = MOMENT.toLocalDateTime();
        Learning nothing = Learning.of(Json.inferred());

        assertThat(nothing.from(zoned).from(zoneless).row(zoneless)).containsExactly(null, local);
        assertThat(nothing.from(zoneless).from(zoned).row(zoned)).containsExactly(null, MOMENT);
    }
}
