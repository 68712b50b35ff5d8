package dev.tidewater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.ValueParser;
import dev.tidewater.value.ValueWriter;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The small parsers: of values, of schema text and of stored positions. */
final class ValueTargets {
    private ValueTargets() {}

    static List<Target> all() {
        Type instant = Types.TimestampType.withZone();
        return List.of(
                value("boolean", "TRUE", "0"),
                value("int", "-2147483648", "1e3"),
                value("long", "9223372036854775807", " +7.0 "),
                value("float", "1.5", "-Infinity"),
                value("double", "0.30000000000000004", "1e-320", "nan"),
                value("decimal(9,2)", "-12.50", "1E+2"),
                value("decimal(38,10)", "1234567890123456789012345678.0123456789"),
                value("date", "2024-02-29", "2024-03-09T00:00"),
                value("time", "14:25:36.123456789"),
                value("timestamp", "2024-03-09 14:25"),
                value("timestamptz", "2024-03-09T14:25:36.120+02:00", "1969-12-31 23:59:59,5 UTC"),
                value("timestamptz_ns", "2262-04-11T23:47:16.854775807Z"),
                value("string", "é😀"),
                value("uuid", "123e4567-e89b-12d3-a456-426614174000"),
                value("binary", "AQID/w=="),
                new Value(instant, ValueParser.ofEpoch(instant, ChronoUnit.MILLIS), Target.quoted("1749479136123.5")),
                new Value(
                        instant, ValueParser.ofPattern(instant, "d MMM yyyy HH:mm"), Target.quoted("9 Mar 2024 14:25")),
                new SchemaText(),
                new PositionText());
    }

    private static Target value(String typeText, String... seeds) {
        Type type = Schemas.parseType(typeText);
        return new Value(type, ValueParser.of(type), Target.quoted(seeds));
    }

    /** A value must be what the JDK reads, where it can, and must survive being written and read again. */
    private record Value(Type type, ValueParser parser, List<byte[]> seeds) implements Target {
        @Override
        public boolean check(byte[] input) {
            Column column = Column.of(type);
            try {
                parser.append(column, input, 0, input.length);
            } catch (BadRecordException e) {
                Target.requireEqual(column.size(), 0, "Counting the rows after a refusal");
                return false;
            }
            Object value = Rows.row(List.of(column), 0).get(0);
            compareWithJdk(new String(input, UTF_8).strip(), value);
            // Other years are written with a sign, for readers other than ours.
            if (!(value instanceof OffsetDateTime time) || (time.getYear() >= 0 && time.getYear() <= 9999)) {
                BytesColumn text = (BytesColumn) Column.of(Types.StringType.get());
                text.endRow(ValueWriter.of(type).write(column, 0, text, 0));
                ValueParser.of(type).append(column, text.bytes(), 0, text.end(0));
                Target.requireEqual(Rows.row(List.of(column), 1).get(0), value, "Writing and reading again");
            }
            return true;
        }

        private static void compareWithJdk(String text, Object value) {
            try {
                if (value instanceof Double) {
                    Target.requireEqual(value, Double.valueOf(text), text);
                } else if (value instanceof Float) {
                    Target.requireEqual(value, Float.valueOf(text), text);
                } else if (value instanceof Number) {
                    Target.require(
                            new BigDecimal(text).compareTo(new BigDecimal(value.toString())) == 0,
                            text + " is " + value);
                } else if (value instanceof OffsetDateTime time) {
                    Target.requireEqual(
                            time.toInstant().truncatedTo(ChronoUnit.MICROS),
                            OffsetDateTime.parse(text).toInstant().truncatedTo(ChronoUnit.MICROS),
                            text);
                }
            } catch (NumberFormatException | DateTimeParseException e) {
                // We take more spellings than the JDK does.
            }
        }
    }

    private record SchemaText() implements Target {
        @Override
        public List<byte[]> seeds() {
            return Target.quoted(
                    "id BIGINT not null, `odd ``name` struct<a:decimal(9, 2), b:list<fixed(4) not null>>",
                    "m map<string,array<timestamptz>>, v varchar, t timestamp with time zone");
        }

        @Override
        public boolean check(byte[] input) {
            Schema schema;
            try {
                schema = Schemas.parse(new String(input, UTF_8));
            } catch (IllegalArgumentException e) {
                return false;
            }
            Target.requireEqual(
                    Schemas.parse(Schemas.describe(schema)).asStruct(), schema.asStruct(), "Its description");
            return true;
        }
    }

    private record PositionText() implements Target {
        @Override
        public List<byte[]> seeds() {
            SourcePosition source =
                    new SourcePosition(Map.of("topic", "é\"\n"), Map.of("t-0", 7L, "t-1", Long.MAX_VALUE));
            return List.of(
                    new Position("owner", 3, "commit", "table", source).toJson().getBytes(UTF_8));
        }

        @Override
        public boolean check(byte[] input) {
            Position position;
            try {
                position = Position.fromJson(new String(input, UTF_8));
            } catch (PipelineException e) {
                return false;
            }
            Target.requireEqual(Position.fromJson(position.toJson()), position, "Writing and reading again");
            return true;
        }
    }
}
