package dev.tidewater.column;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ColumnTest {
    @Property(seed = "1", tries = 400)
    void behavesAsAListOfItsValues(@ForAll long seed) {
        Random random = new Random(seed);
        RandomValues values = new RandomValues(random);
        Type type = values.type(3);
        Column column = Column.of(type);
        List<Object> expected = new ArrayList<>();
        for (int step = 0; step < 8; step++) {
            List<Object> more = values.values(type, 40);
            switch (random.nextInt(4)) {
                case 0 -> {
                    more.forEach(value -> JavaValues.append(column, value));
                    expected.addAll(more);
                }
                case 1 -> {
                    int[] rows = more.isEmpty()
                            ? new int[0]
                            : random.ints(50, 0, more.size()).toArray();
                    int from = random.nextInt(rows.length + 1);
                    int to = random.nextInt(from, rows.length + 1);
                    column.appendRows(columnOf(type, more), rows, from, to);
                    Arrays.stream(rows, from, to).forEach(row -> expected.add(more.get(row)));
                }
                case 2 -> {
                    int rows = random.nextInt(more.size() + 1);
                    ByteBuffer bytes = ByteBuffer.allocate(1 << 20);
                    columnOf(type, more).writeRows(rows, length -> bytes.limit(bytes.position() + length));
                    column.readRows(rows, bytes.flip());
                    assertThat(bytes.remaining()).isZero();
                    expected.addAll(more.subList(0, rows));
                }
                default -> {
                    int kept = random.nextInt(expected.size() + 1);
                    column.truncate(kept);
                    expected.subList(kept, expected.size()).clear();
                }
            }

            assertThat(valuesOf(column)).isEqualTo(expected);
            assertThat(column.nullCount()).isEqualTo(Collections.frequency(expected, null));
            assertThat(column.dataBytes())
                    .isEqualTo(columnOf(type, expected).dataBytes())
                    .isLessThanOrEqualTo(column.retainedBytes());
        }
    }

    @Test
    void truncatingDropsAnUnfinishedRow() {
        Types.StructType type = Types.StructType.of(
                optional(1, "n", Types.IntegerType.get()),
                optional(2, "tags", Types.ListType.ofOptional(3, Types.StringType.get())));
        StructColumn struct = (StructColumn) Column.of(type);
        ListColumn tags = (ListColumn) struct.fields().get(1);
        struct.fields().get(0).appendNull();
        JavaValues.append(tags.elements(), "half");

        struct.truncate(0);

        assertThat(struct.fields().get(0).size()).isZero();
        assertThat(struct.fields().get(0).nullCount()).isZero();
        assertThat(tags.elements().size()).isZero();
    }

    @Test
    void nullFlagsCoverEveryRow() {
        LongColumn column = new LongColumn();
        column.appendNull();
        LongStream.range(1, 100).forEach(column::append);

        assertThat(column.nulls())
                .hasSizeGreaterThanOrEqualTo(100)
                .startsWith(true)
                .containsOnlyOnce(true);
    }

    @Test
    void aValueWrittenInPlaceSurvivesGrowthAndHasSlackBehindIt() {
        BytesColumn column = (BytesColumn) Column.of(Types.StringType.get());
        JavaValues.append(column, "first");
        int start = column.nextStart();
        column.reserve(1)[start] = 'x';
        Arrays.fill(column.reserve(1_000), start + 1, start + 1_000, (byte) 'y');
        column.endRow(start + 1_000);

        assertThat(valuesOf(column)).containsExactly("first", "x" + "y".repeat(999));
        assertThat(column.bytes().length).isGreaterThanOrEqualTo(column.nextStart() + BytesColumn.SLACK);
    }

    static Stream<List<Object>> misfits() {
        return Stream.of(
                List.of(Types.DecimalType.of(4, 2), new BigDecimal("100")),
                List.of(Types.DecimalType.of(38, 2), new BigDecimal("0.001")),
                List.of(Types.FixedType.ofLength(3), new byte[2]),
                List.of(Types.TimeType.get(), LocalTime.ofNanoOfDay(1)),
                List.of(Types.TimestampType.withZone(), OffsetDateTime.parse("2024-01-01T00:00:00.0000001Z")),
                List.of(Types.TimestampNanoType.withoutZone(), LocalDateTime.parse("2300-01-01T00:00:00")));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void aValueThatWouldChangeIsRefused(List<Object> typeAndValue) {
        Column column = Column.of((Type) typeAndValue.get(0));

        assertThatThrownBy(() -> JavaValues.append(column, typeAndValue.get(1)))
                .isInstanceOf(ArithmeticException.class);
        assertThat(column.size()).isZero();
    }

    @Test
    void anUnsupportedTypeIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Column.of(Types.VariantType.get()))
                .withMessageContaining("variant");
    }

    @Test
    void aBatchHasARowInEachColumnForEachOffsetAndNamesItsRecords() {
        Schema schema = new Schema(optional(1, "n", Types.LongType.get()));
        LongColumn offsets = (LongColumn) columnOf(Types.LongType.get(), List.of(7L, 41L));

        assertThat(new Batch(schema, List.of(offsets), "a", offsets).badRecord(1, "too big"))
                .hasMessage("a, offset 41: too big");
        assertThatThrownBy(() -> new Batch(schema, List.of(new LongColumn()), "a", offsets))
                .hasMessage("Column 'n' has 0 rows in a batch of 2");
        assertThatIllegalArgumentException().isThrownBy(() -> new Batch(schema, List.of(), "a", offsets));
    }

    private static Column columnOf(Type type, List<Object> values) {
        Column column = Column.of(type);
        values.forEach(value -> JavaValues.append(column, value));
        return column;
    }

    private static List<Object> valuesOf(Column column) {
        return IntStream.range(0, column.size())
                .mapToObj(row -> JavaValues.get(column, row))
                .toList();
    }
}
