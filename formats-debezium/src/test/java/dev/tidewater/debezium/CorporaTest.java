package dev.tidewater.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Format;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Events of MySQL's connector from Apache SeaTunnel's tests, in the folder that {@code tidewater.corpora} names. */
@Tag("corpora")
class CorporaTest {
    private static final Format FORMAT = Topic.upserting(Debezium.json());

    @Test
    void sixteenChangesWithoutSchemasLeaveTenProducts() throws IOException {
        Topic topic = topicOf("mysql-products.ndjson");
        List<List<Object>> changes = topic.read(FORMAT);
        Map<Object, List<Object>> table = new HashMap<>();
        changes.forEach(change -> table.compute(change.get(0), (id, old) -> change.contains("delete") ? null : change));

        assertThat(topic.columns(FORMAT)).contains("id long", "name string", "description string", "weight double");
        assertThat(changes).hasSize(16);
        assertThat(table).hasSize(10).doesNotContainKey(111L);
        assertThat(table.get(106L)).contains("hammer", "18oz carpenter hammer", 1.0, "update");
    }

    @Test
    void embeddedSchemasGiveMySqlsTypes() throws IOException {
        Topic topic = topicOf("mysql-all-types-with-schema.ndjson");
        List<List<Object>> rows = topic.read(FORMAT);

        assertThat(topic.columns(FORMAT))
                .startsWith("id int, f_binary binary")
                .contains(
                        "f_int_unsigned long",
                        "f_bigint_unsigned decimal(38,0), f_numeric decimal(10,0)",
                        "f_date date, f_datetime timestamp, f_timestamp timestamptz, f_bit1 boolean, f_bit64 binary",
                        "f_time time",
                        "f_json string, f_year int");
        assertThat(rows).extracting(row -> row.get(0)).containsExactly(1, 2, 3);
        assertThat(rows.get(0))
                .contains(
                        ByteBuffer.wrap("hello".getBytes(UTF_8)),
                        new BigDecimal("987654321"),
                        new BigDecimal("123"),
                        LocalDate.of(2022, 4, 27),
                        LocalDateTime.of(2022, 4, 27, 14, 30),
                        OffsetDateTime.parse("2023-04-27T03:08:40Z"),
                        LocalTime.of(14, 30),
                        "{\"key\": \"value\"}");
    }

    private static Topic topicOf(String file) throws IOException {
        Topic topic = new Topic();
        Files.readAllLines(Path.of(System.getProperty("tidewater.corpora"), "debezium", file))
                .forEach(line -> topic.sendBytes(null, line.getBytes(UTF_8)));
        return topic;
    }
}
