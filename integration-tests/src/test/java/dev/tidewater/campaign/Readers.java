package dev.tidewater.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.endtoend.StoredRows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.util.JsonUtil;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads each kind of destination with its own system's client, and none of the product's readers. */
final class Readers {
    private Readers() {}

    /** Every row, with its values in the form that {@link Feed} keeps. */
    static List<Map<String, Object>> read(CampaignStream stream) throws IOException, SQLException {
        List<Map<?, ?>> rows = switch (stream.target()) {
            case ROUTES, APPEND, UPSERT, LOCAL_APPEND -> tables(stream);
            case FILES -> parse(localFiles(Path.of(stream.location())));
            case S3_FILES -> parse(s3Files(stream));
            case KAFKA -> parse(messages(stream));
            case SINGLESTORE -> sqlTable(stream);
        };
        return rows.stream().map(Readers::canonical).toList();
    }

    private static Map<String, Object> canonical(Map<?, ?> row) {
        Map<String, Object> values = new TreeMap<>();
        row.forEach((column, value) -> {
            if (value instanceof Timestamp time) {
                values.put(
                        column.toString(),
                        time.toLocalDateTime().toInstant(ZoneOffset.UTC).toString());
            } else if (value != null && column.equals("placed")) {
                values.put(
                        "placed",
                        OffsetDateTime.parse(value.toString()).toInstant().toString());
            } else if (value instanceof Integer small) {
                values.put(column.toString(), small.longValue());
            } else if (value != null) {
                values.put(column.toString(), value);
            }
        });
        return values;
    }

    private static List<Map<?, ?>> tables(CampaignStream stream) {
        List<Map<?, ?>> rows = new ArrayList<>();
        for (String table : stream.lake().tables(stream.name())) {
            String shortName = table.substring(table.indexOf('.') + 1);
            for (Record stored : new StoredRows(stream.lake()).of(table)) {
                Map<String, Object> row = new HashMap<>();
                if (shortName.equals(CampaignStream.DEAD_LETTERS)) {
                    row.put("id", Long.parseLong(text(stored, "key")));
                    row.put("value", text(stored, "value"));
                } else {
                    stored.struct().fields().forEach(field -> row.put(field.name(), stored.getField(field.name())));
                    // Iceberg's reader leaves in the column by which it applied the deletes.
                    row.remove(MetadataColumns.ROW_POSITION.name());
                }
                if (stream.target() == Target.ROUTES) {
                    row.put(Feed.TABLE, shortName);
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static String text(Record row, String column) {
        return UTF_8.decode((ByteBuffer) row.getField(column)).toString();
    }

    private static List<Map<?, ?>> parse(List<String> lines) throws IOException {
        List<Map<?, ?>> rows = new ArrayList<>();
        for (String line : lines) {
            rows.add(JsonUtil.mapper().readValue(line, Map.class));
        }
        return rows;
    }

    private static List<String> localFiles(Path folder) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        return lines;
    }

    private static List<String> s3Files(CampaignStream stream) throws IOException {
        List<String> lines = new ArrayList<>();
        try (S3FileIO s3 = new S3FileIO()) {
            s3.initialize(stream.properties());
            for (FileInfo file : s3.listPrefix(stream.location())) {
                if (!file.location().contains("/.tidewater/")) {
                    try (InputStream in = s3.newInputFile(file.location()).newStream()) {
                        new String(in.readAllBytes(), UTF_8).lines().forEach(lines::add);
                    }
                }
            }
        }
        return lines;
    }

    private static List<String> messages(CampaignStream stream) {
        List<String> values = new ArrayList<>();
        try (Consumer<String, String> all = consumer(stream, "read_uncommitted");
                Consumer<String, String> committed = consumer(stream, "read_committed")) {
            List<TopicPartition> partitions = all.partitionsFor(stream.location()).stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList();
            // The end of all messages, since a transaction's markers are written a moment after its commit returns.
            Map<TopicPartition, Long> ends = all.endOffsets(partitions);
            committed.assign(partitions);
            committed.seekToBeginning(partitions);
            long start = System.nanoTime();
            while (partitions.stream().anyMatch(partition -> committed.position(partition) < ends.get(partition))) {
                if (System.nanoTime() - start > Supervisor.DEADLINE.toNanos()) {
                    throw new IllegalStateException("A transaction in " + stream.location() + " stays open");
                }
                committed.poll(Duration.ofMillis(50)).forEach(message -> values.add(message.value()));
            }
        }
        return values;
    }

    private static Consumer<String, String> consumer(CampaignStream stream, String isolation) {
        Map<String, Object> config =
                Map.of("bootstrap.servers", stream.broker(), "isolation.level", isolation, "fetch.max.wait.ms", 50);
        return new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    }

    private static List<Map<?, ?>> sqlTable(CampaignStream stream) throws SQLException {
        List<Map<?, ?>> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(stream.location());
                ResultSet found = connection
                        .createStatement()
                        .executeQuery("SELECT * FROM " + stream.name() + "." + CampaignStream.TABLE)) {
            while (found.next()) {
                Map<String, Object> row = new HashMap<>();
                for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
                    row.put(found.getMetaData().getColumnName(column), found.getObject(column));
                }
                // A BOOL is a TINYINT.
                row.computeIfPresent("paid", (column, flag) -> ((Number) flag).intValue() == 1);
                rows.add(row);
            }
        }
        return rows;
    }
}
