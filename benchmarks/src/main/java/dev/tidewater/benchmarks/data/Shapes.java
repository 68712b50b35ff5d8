package dev.tidewater.benchmarks.data;

import static dev.tidewater.benchmarks.data.Values.booleans;
import static dev.tidewater.benchmarks.data.Values.field;
import static dev.tidewater.benchmarks.data.Values.hundredths;
import static dev.tidewater.benchmarks.data.Values.ints;
import static dev.tidewater.benchmarks.data.Values.oneOf;
import static dev.tidewater.benchmarks.data.Values.prose;
import static dev.tidewater.benchmarks.data.Values.skewed;
import static dev.tidewater.benchmarks.data.Values.skewedIds;
import static dev.tidewater.benchmarks.data.Values.struct;
import static dev.tidewater.benchmarks.data.Values.text;
import static dev.tidewater.benchmarks.data.Values.timestamps;
import static dev.tidewater.benchmarks.data.Values.uuids;

import dev.tidewater.benchmarks.data.Shape.Keys;
import dev.tidewater.benchmarks.data.Values.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Every shape that the benchmarks know. To add one, describe its fields here. */
public final class Shapes {
    private static final Field ID = field("event_id", uuids());
    private static final Field TIME = field("ts", timestamps());
    private static final Field USER = field(Shape.PARTITION_COLUMN, skewedIds(5_000_000));
    private static final Values ACTIONS = oneOf("page_view", "click", "scroll", "search", "add_to_cart", "purchase");
    private static final Values COUNTRIES = oneOf("US", "IN", "DE", "BR", "GB", "JP", "FR", "CA", "MX", "AU");

    private Shapes() {}

    /** The shapes, the main one first. */
    public static List<Shape> all() {
        return List.of(
                new Shape("events", 10_000_000, Keys.IN_ORDER, events()),
                new Shape("narrow", 10_000_000, Keys.IN_ORDER, narrow()),
                new Shape("wide", 500_000, Keys.IN_ORDER, wide()),
                new Shape("nested", 10_000_000, Keys.IN_ORDER, nested()),
                new Shape("shuffled", 10_000_000, Keys.SHUFFLED_WITHOUT_NULLS, sparse(events())),
                new Shape("escapes", 10_000_000, Keys.IN_ORDER, escapes()),
                new Shape("large", 200_000, Keys.IN_ORDER, large()),
                new Shape("compact", 10_000_000, Keys.IN_ORDER, compact()));
    }

    /** The shapes of these names, in this order. */
    public static List<Shape> named(String... names) {
        return Stream.of(names)
                .flatMap(name -> all().stream().filter(shape -> shape.toString().equals(name)))
                .toList();
    }

    private static List<Field> events() {
        Values urls = text(random -> {
            int product = skewed(random, 20_000);
            return "https://shop.example.com/catalog/department-" + product % 40 + "/products/item-" + product;
        });
        Values referrers =
                text(random -> "https://www.example.org/search?utm_source=search&utm_campaign=" + skewed(random, 500));
        return List.of(
                ID,
                TIME,
                USER,
                field("event_type", ACTIONS),
                field("url", urls),
                field("referrer", referrers.orNull(0.3)),
                field("country", COUNTRIES),
                field("device", oneOf("mobile", "desktop", "tablet", "television")),
                field("amount", hundredths(0, 500)),
                field("quantity", ints(10)),
                field("duration_ms", ints(30_000)),
                field("logged_in", booleans()));
    }

    private static List<Field> compact() {
        return List.of(
                USER,
                TIME,
                field("event_type", ACTIONS),
                field("country", COUNTRIES),
                field("amount", hundredths(0, 500)),
                field("quantity", ints(10)));
    }

    private static List<Field> narrow() {
        return List.of(USER, field("sensor_id", ints(1000)), field("reading", hundredths(-50, 150)));
    }

    private static List<Field> wide() {
        List<Values> kinds =
                List.of(ints(1000), hundredths(0, 100), ACTIONS, skewedIds(100_000), booleans(), COUNTRIES.orNull(0.5));
        List<Field> fields = new ArrayList<>(List.of(ID, TIME, USER));
        while (fields.size() < 300) {
            fields.add(field("column_" + fields.size(), kinds.get(fields.size() % kinds.size())));
        }
        return fields;
    }

    private static List<Field> nested() {
        Values place = struct(List.of(
                field("lat", hundredths(-90, 90)), field("lon", hundredths(-180, 180)), field("country", COUNTRIES)));
        Values item = struct(List.of(
                field("sku", text(random -> "sku-" + skewed(random, 20_000))),
                field("quantity", ints(10)),
                field("price", hundredths(0, 500))));
        return List.of(
                ID,
                TIME,
                USER,
                field("geo", place.orNull(0.1)),
                field("tags", oneOf("new", "sale", "gift", "bulk", "returning").inListsOfUpTo(4)),
                field("items", item.inListsOfUpTo(4)),
                field("experiments", oneOf("control", "a", "b").inMapsOf("banner", "checkout", "ranking", "theme")));
    }

    private static List<Field> sparse(List<Field> fields) {
        return fields.stream()
                .map(field -> field(field.name(), field.values().orNull(0.15)))
                .toList();
    }

    private static List<Field> escapes() {
        List<String> words = List.of(
                "tide", "\"quoted\"", "größer", "line\nbreak", "潮の流れ", "C:\\temp", "прилив", "\ttab", "🌊", "café");
        return List.of(ID, TIME, USER, field("title", prose(30, words)), field("comment", prose(140, words)));
    }

    private static List<Field> large() {
        SplittableRandom random = new SplittableRandom(0);
        List<String> words = Stream.generate(() -> Long.toString(random.nextLong(1L << random.nextInt(10, 45)), 36))
                .limit(5_000)
                .toList();
        return List.of(ID, TIME, USER, field("event_type", ACTIONS), field("body", prose(19_850, words)));
    }
}
