package dev.tidewater.benchmarks.data;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A column's type and the generator of its values. A struct's value is the list of its fields' values, and a
 * timestamp's is an {@link Instant}.
 */
record Values(Type type, Generator generator) {
    /** Stands for every field id, until {@link Shape#schema()} assigns real ones. */
    private static final int NO_ID = 0;

    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    interface Generator {
        @Nullable
        Object next(SplittableRandom random, long row);
    }

    record Field(String name, Values values) {}

    static Field field(String name, Values values) {
        return new Field(name, values);
    }

    static Values text(Function<SplittableRandom, String> generator) {
        return new Values(Types.StringType.get(), (random, row) -> generator.apply(random));
    }

    static Values uuids() {
        return text(random -> new UUID(random.nextLong(), random.nextLong()).toString());
    }

    /** The earlier a choice, the more often it comes. */
    static Values oneOf(String... choices) {
        return text(random -> choices[skewed(random, choices.length)]);
    }

    /** Words from a vocabulary, until the text has {@code length} characters or a few more. */
    static Values prose(int length, List<String> vocabulary) {
        return text(random -> {
            StringBuilder text = new StringBuilder();
            while (text.length() < length) {
                text.append(vocabulary.get(skewed(random, vocabulary.size()))).append(' ');
            }
            return text.toString();
        });
    }

    static Values skewedIds(int bound) {
        return new Values(Types.LongType.get(), (random, row) -> 1L + skewed(random, bound));
    }

    static Values ints(int bound) {
        return new Values(Types.IntegerType.get(), (random, row) -> random.nextInt(bound));
    }

    /** Doubles of two decimals, which Java and DuckDB print alike, as the checksum needs. */
    static Values hundredths(int from, int to) {
        return new Values(Types.DoubleType.get(), (random, row) -> random.nextInt(from * 100, to * 100) / 100.0);
    }

    static Values booleans() {
        return new Values(Types.BooleanType.get(), (random, row) -> random.nextInt(4) == 0);
    }

    /** A row every millisecond, each up to a second out of order. */
    static Values timestamps() {
        return new Values(
                Types.TimestampType.withZone(), (random, row) -> START.plusMillis(row + random.nextInt(1000)));
    }

    /** So many rows, in order of time but for a second, fill a week. */
    static Values timestampsOfAWeek(long rows) {
        long week = Duration.ofDays(Shape.DAYS).minusSeconds(1).toMillis();
        return new Values(
                Types.TimestampType.withZone(),
                (random, row) -> START.plusMillis(row * week / rows + random.nextInt(1000)));
    }

    /** Ids of 19 digits, which no double holds. */
    static Values longIds() {
        return new Values(
                Types.LongType.get(), (random, row) -> random.nextLong(1_000_000_000_000_000_000L, Long.MAX_VALUE));
    }

    static Values decimals(int scale, long unscaledBound) {
        return new Values(
                Types.DecimalType.of(18, scale),
                (random, row) -> BigDecimal.valueOf(random.nextLong(-unscaledBound, unscaledBound), scale));
    }

    static Values dates(int days) {
        LocalDate last = LocalDate.ofInstant(START, ZoneOffset.UTC);
        return new Values(Types.DateType.get(), (random, row) -> last.minusDays(skewed(random, days)));
    }

    /** Doubles of eight decimals within (-1, 1). None is so small that Java would print it with an exponent. */
    static Values weights() {
        return new Values(
                Types.DoubleType.get(),
                (random, row) -> random.nextInt(100_000, 100_000_000) / (random.nextBoolean() ? 1e8 : -1e8));
    }

    static Values struct(List<Field> fields) {
        Type type = Types.StructType.of(fields.stream()
                .map(field -> Types.NestedField.optional(NO_ID, field.name, field.values.type))
                .toList());
        return new Values(type, (random, row) -> {
            List<@Nullable Object> struct = new ArrayList<>(fields.size());
            for (Field field : fields) {
                struct.add(field.values.generator.next(random, row));
            }
            return struct;
        });
    }

    Values inListsOfUpTo(int maxSize) {
        return inLists(random -> random.nextInt(maxSize + 1));
    }

    Values inLists(ToIntFunction<SplittableRandom> size) {
        return new Values(Types.ListType.ofOptional(NO_ID, type), (random, row) -> {
            List<@Nullable Object> list = new ArrayList<>();
            for (int left = size.applyAsInt(random); left > 0; left--) {
                list.add(generator.next(random, row));
            }
            return list;
        });
    }

    /** Maps that each hold about half of the keys. */
    Values inMapsOf(String... keys) {
        return new Values(Types.MapType.ofOptional(NO_ID, NO_ID, Types.StringType.get(), type), (random, row) -> {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            for (String key : keys) {
                if (random.nextBoolean()) {
                    map.put(key, generator.next(random, row));
                }
            }
            return map;
        });
    }

    Values orNull(double share) {
        return new Values(type, (random, row) -> random.nextDouble() < share ? null : generator.next(random, row));
    }

    /** A number below {@code bound}. Half of all draws fall in the lowest eighth. */
    static int skewed(SplittableRandom random, int bound) {
        double uniform = random.nextDouble();
        return (int) (uniform * uniform * uniform * bound);
    }
}
