package dev.tidewater.iceberg.internal.upsert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.value.Schemas;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class KeyIndexTest {
    private static final Slice NO_ORDER = new Slice();

    @Test
    void indexesThatShareTooLittleMemoryKeepWithinItAndLoseNothing() {
        IndexMemory memory = new IndexMemory(256 << 10);
        List<KeyIndex> indexes =
                Stream.generate(() -> new KeyIndex(memory)).limit(3).toList();
        Map<List<Integer>, String> model = new HashMap<>();
        Random random = new Random(1);
        Entry entry = new Entry();
        long mostUsed = 0;
        for (int step = 0; step < 60_000; step++) {
            List<Integer> key = List.of(random.nextInt(3), random.nextInt(8_000));
            String order = "v".repeat(1 + random.nextInt(20));
            if (random.nextInt(5) == 0) {
                entry.clear();
                model.remove(key);
            } else {
                model.put(key, step + order);
                entry.set(step, text(order), 0);
            }
            indexes.get(key.get(0)).put(text("key " + key.get(1)), entry);
            mostUsed = Math.max(mostUsed, memory.used());
        }

        Map<List<Integer>, String> found = new HashMap<>();
        for (int i = 0; i < 3 * 8_000; i++) {
            indexes.get(i % 3).get(text("key " + i / 3), entry);
            if (!entry.isEmpty()) {
                found.put(List.of(i % 3, i / 3), entry.place + new String(entry.order.copy(), UTF_8));
            }
        }
        assertThat(found).isEqualTo(model);
        assertThat(mostUsed).isLessThanOrEqualTo(256 << 10);
        indexes.forEach(KeyIndex::close);
        assertThat(memory.used()).isZero();
    }

    @Test
    void keysWithOneHashStayApartInTheHeapAndOnDisk() {
        KeyTable table = new KeyTable();
        try (KeyStore store = new KeyStore()) {
            for (int i = 0; i < 50; i++) {
                table.put(text("key " + i), 7, new Entry().set(i, NO_ORDER, 0));
                store.put(text("key " + i), 7, new Entry().set(i, NO_ORDER, 0));
            }
            store.flush();

            Entry entry = new Entry();
            assertThat(table.get(text("key 31"), 7, entry)).isTrue();
            assertThat(entry.place).isEqualTo(31);
            assertThat(store.get(text("key 32"), 7, entry)).isTrue();
            assertThat(entry.place).isEqualTo(32);
            assertThat(table.get(text("key 50"), 7, entry)).isFalse();
            assertThat(store.get(text("key 50"), 7, entry)).isFalse();
        }
    }

    @Test
    void aKeyLongerThanAPageIsKeptWhole() {
        KeyTable table = new KeyTable();
        String prefix = "k".repeat(300_000);
        for (String key : List.of("a", prefix + 1, "b", prefix + 2)) {
            table.put(text(key), 1, new Entry().set(key.hashCode(), NO_ORDER, 0));
        }

        Entry entry = new Entry();
        assertThat(table.get(text(prefix + 1), 1, entry)).isTrue();
        assertThat(entry.place).isEqualTo((prefix + 1).hashCode());
        assertThat(table.size()).isEqualTo(4);
    }

    @Test
    void aWidenedKeyKeepsItsBytes() {
        BigDecimal amount = new BigDecimal("-1.50");

        assertThat(encode("a int, b decimal(9,2), c float, d decimal(9,2)", -7, amount, 1.5f, amount))
                .isEqualTo(encode("a long, b decimal(30,2), c double, d decimal(30,2)", -7L, amount, 1.5, amount));
    }

    @Test
    void thePartsOfAKeyDoNotRunTogether() {
        assertThat(encode("a string, b string", "a\u0001", "b"))
                .isNotEqualTo(encode("a string, b string", "a", "\u0001b"));
        assertThat(encode("a string, b string", "", null)).isNotEqualTo(encode("a string, b string", null, ""));
    }

    @Test
    void orderingValuesSortAsTheirBytesDo() {
        assertRising("long", null, Long.MIN_VALUE, -1L, 0L, 256L, Long.MAX_VALUE);
        assertRising("double", null, Double.NEGATIVE_INFINITY, -2.0, -1.0, 0.0, 0.5, Double.NaN);
        assertRising("string", null, "", "a", "ab", "b", "é");
        assertRising("decimal(9,0)", new BigDecimal(-300), new BigDecimal(-1), BigDecimal.ZERO, new BigDecimal(300));
        assertRising("decimal(38,0)", new BigDecimal(-300), new BigDecimal(-1), BigDecimal.ZERO, new BigDecimal(300));
    }

    private static void assertRising(String type, Object... values) {
        List<byte[]> encoded = new ArrayList<>();
        for (Object value : values) {
            encoded.add(encode("a " + type, new Object[] {value}));
        }
        assertThat(encoded).isSortedAccordingTo(Arrays::compareUnsigned).doesNotHaveDuplicates();
    }

    private static byte[] encode(String schema, Object... values) {
        List<Column> columns = Columns.of(Schemas.parse(schema).asStruct());
        for (int i = 0; i < values.length; i++) {
            JavaValues.append(columns.get(i), values[i]);
        }
        BytesColumn encoded = (BytesColumn) Column.of(Types.BinaryType.get());
        KeyEncoder.encode(columns, 1, encoded);
        return new Slice().view(encoded, 0).copy();
    }

    private static Slice text(String text) {
        return Slice.of(text.getBytes(UTF_8));
    }
}
