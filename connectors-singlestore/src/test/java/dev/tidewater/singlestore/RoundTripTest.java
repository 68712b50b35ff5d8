package dev.tidewater.singlestore;

import static dev.tidewater.singlestore.Database.ENGINE;
import static dev.tidewater.singlestore.Database.NAME;
import static dev.tidewater.singlestore.Database.STORE;
import static dev.tidewater.singlestore.Database.copy;
import static dev.tidewater.singlestore.Database.newName;
import static dev.tidewater.singlestore.Database.read;
import static dev.tidewater.singlestore.Database.row;
import static dev.tidewater.singlestore.Database.source;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Pipeline;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class RoundTripTest {
    private static final Schema SCHEMA = Schemas.parse("id int not null, b boolean, i int, l long, f float, d double,"
            + " narrow decimal(9,2), wide decimal(38,30), day date, t time, ts timestamp, tz timestamptz, s string,"
            + " u uuid, fx fixed(3), big fixed(300), bin binary, words list<string>, m map<string,double>,"
            + " st struct<amount:decimal(38,10),seen:timestamptz>");
    private static final List<String> PIECES = List.of(
            "\t",
            "\\",
            "\0",
            "\n",
            "\r",
            "\\N",
            "NULL",
            "🌊",
            "é",
            "'",
            "\"",
            " ",
            "\u001a",
            "\\t",
            "plain words",
            "`");
    private static final long FIRST_DAY = LocalDate.of(1000, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    @Property(seed = "1", tries = 12, shrinking = ShrinkingMode.OFF)
    void everyTypeComesBackAsItWent(@ForAll long seed, @ForAll Compression compression, @ForAll Way way) {
        Random random = new Random(seed);
        MemorySource source = MemorySource.of(SCHEMA);
        for (int id = 0; id < 150; id++) {
            Object[] values = SCHEMA.columns().stream()
                    .map(field -> random.nextInt(8) == 0 ? null : valueOf(field.type(), random))
                    .toArray();
            values[0] = id;
            source.append("in", values);
        }
        SingleStoreTable table = STORE.compression(compression).table(newName()).primaryKey("id");

        copy(source, way == Way.APPEND ? table : way == Way.UPSERT ? table.upsert() : table.overwrite());

        assertThat(Schemas.describe(table.schema())).isEqualTo(Schemas.describe(SCHEMA));
        assertThat(comparable(read(table)))
                .containsExactlyElementsOf(comparable(
                        source.rows().stream().map(row -> row.values()).toList()));
    }

    @Test
    void eachAwkwardTextSurvivesAloneInARow() {
        MemorySource source = source("s string", row(""), row((Object) null));
        PIECES.forEach(piece -> source.append("in", piece));
        SingleStoreTable table = STORE.table(newName());

        copy(source, table);

        assertThat(read(table))
                .containsExactlyInAnyOrderElementsOf(
                        source.rows().stream().map(row -> row.values()).toList());
    }

    @Test
    void namesStayText() {
        String odd = "a`b'; -- {x} ? \\ é.";
        Schema schema = new Schema(Types.NestedField.optional(1, odd, Types.StringType.get()));
        MemorySource source = MemorySource.of(schema);
        source.append(odd + "\n", odd);
        String name = NAME + ".`" + odd.replace("`", "``") + "`";
        Pipeline pipeline =
                Pipeline.named("odd").read(source).write(STORE.table(name).upsert(odd));

        ENGINE.run(pipeline);

        assertThat(ENGINE.run(pipeline).rowsRead()).isZero();
        assertThat(STORE.tables(NAME)).contains(name);
        assertThat(STORE.table(name).schema().columns().get(0).name()).isEqualTo(odd);
        assertThat(read(STORE.table(name))).containsExactly(List.of(odd));
    }

    enum Way {
        APPEND,
        UPSERT,
        OVERWRITE
    }

    // Arrays compare by identity, and records by their fields' ids too.
    private static List<List<Object>> comparable(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream()
                        .map(value -> value instanceof byte[] bytes
                                ? ByteBuffer.wrap(bytes)
                                : value instanceof GenericRecord ? value.toString() : value)
                        .toList())
                .toList();
    }

    private static Object valueOf(Type type, Random random) {
        int edge = random.nextInt(10);
        return switch (type.typeId()) {
            case BOOLEAN -> random.nextBoolean();
            case INTEGER -> edge == 0 ? Integer.MIN_VALUE : edge == 1 ? Integer.MAX_VALUE : random.nextInt();
            case LONG -> edge == 0 ? Long.MIN_VALUE : edge == 1 ? Long.MAX_VALUE : random.nextLong();
            case FLOAT ->
                edge == 0 ? -Float.MAX_VALUE : Float.intBitsToFloat(edge == 1 ? 1 : random.nextInt(0x7F800000));
            case DOUBLE ->
                edge == 0
                        ? -Double.MAX_VALUE
                        : edge < 4
                                ? random.nextInt(100_000) / 100.0
                                : Double.longBitsToDouble(edge == 4 ? 1 : random.nextLong(0x7FF0L << 48));
            case DECIMAL -> {
                Types.DecimalType decimal = (Types.DecimalType) type;
                BigInteger limit = BigInteger.TEN.pow(decimal.precision());
                BigInteger digits = edge == 0 ? limit.subtract(BigInteger.ONE) : new BigInteger(128, random).mod(limit);
                yield new BigDecimal(random.nextBoolean() ? digits : digits.negate(), decimal.scale());
            }
            case DATE ->
                LocalDate.ofEpochDay(
                        edge == 0 ? FIRST_DAY : edge == 1 ? LAST_DAY : random.nextLong(FIRST_DAY, LAST_DAY));
            case TIME ->
                LocalTime.ofNanoOfDay(
                        1000 * (edge == 0 ? 0 : edge == 1 ? 86_399_999_999L : random.nextLong(86_400_000_000L)));
            case TIMESTAMP -> {
                LocalDateTime time = LocalDateTime.of((LocalDate) valueOf(Types.DateType.get(), random), (LocalTime)
                        valueOf(Types.TimeType.get(), random));
                yield type.equals(Types.TimestampType.withZone()) ? time.atOffset(ZoneOffset.UTC) : time;
            }
            case STRING ->
                random.ints(edge, 0, PIECES.size()).mapToObj(PIECES::get).collect(Collectors.joining());
            case UUID -> new UUID(random.nextLong(), random.nextLong());
            case FIXED -> bytes(((Types.FixedType) type).length(), random);
            case BINARY -> ByteBuffer.wrap(bytes(edge * edge, random));
            case LIST ->
                Stream.generate(() -> valueOf(type.asListType().elementType(), random))
                        .limit(edge)
                        .toList();
            case MAP -> Map.of(valueOf(Types.StringType.get(), random), valueOf(Types.DoubleType.get(), random));
            default -> {
                GenericRecord struct = GenericRecord.create(type.asStructType());
                type.asStructType()
                        .fields()
                        .forEach(field -> struct.setField(field.name(), valueOf(field.type(), random)));
                yield struct;
            }
        };
    }

    private static byte[] bytes(int length, Random random) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
