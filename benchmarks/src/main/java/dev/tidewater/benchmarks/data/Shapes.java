package dev.tidewater.benchmarks.data;

import static dev.tidewater.benchmarks.data.Values.booleans;
import static dev.tidewater.benchmarks.data.Values.dates;
import static dev.tidewater.benchmarks.data.Values.decimals;
import static dev.tidewater.benchmarks.data.Values.field;
import static dev.tidewater.benchmarks.data.Values.hundredths;
import static dev.tidewater.benchmarks.data.Values.ints;
import static dev.tidewater.benchmarks.data.Values.longIds;
import static dev.tidewater.benchmarks.data.Values.oneOf;
import static dev.tidewater.benchmarks.data.Values.prose;
import static dev.tidewater.benchmarks.data.Values.skewed;
import static dev.tidewater.benchmarks.data.Values.skewedIds;
import static dev.tidewater.benchmarks.data.Values.struct;
import static dev.tidewater.benchmarks.data.Values.text;
import static dev.tidewater.benchmarks.data.Values.timestamps;
import static dev.tidewater.benchmarks.data.Values.uuids;
import static dev.tidewater.benchmarks.data.Values.weights;

import dev.tidewater.benchmarks.data.Shape.Keys;
import dev.tidewater.benchmarks.data.Values.Field;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Every shape that the benchmarks know. To add one, describe its fields here. */
public final class Shapes {
    private static final Field ID = field("event_id", uuids());
    private static final Field TIME = field(Shape.TIME_COLUMN, timestamps());
    private static final Field USER = field(Shape.PARTITION_COLUMN, skewedIds(5_000_000));
    private static final Values ACTIONS = oneOf("page_view", "click", "scroll", "search", "add_to_cart", "purchase");
    private static final Values COUNTRIES = oneOf("US", "IN", "DE", "BR", "GB", "JP", "FR", "CA", "MX", "AU");

    private Shapes() {}

    /** The shapes, the main one first. */
    public static List<Shape> all() {
        return List.of(
                new Shape("events", Keys.IN_ORDER, events()),
                new Shape("narrow", Keys.IN_ORDER, narrow()),
                new Shape("thirty", Keys.IN_ORDER, wide(30)),
                new Shape("wide", Keys.IN_ORDER, wide(300)),
                new Shape("nested", Keys.IN_ORDER, nested()),
                new Shape("shuffled", Keys.SHUFFLED_WITHOUT_NULLS, sparse(events())),
                new Shape("escapes", Keys.IN_ORDER, escapes()),
                new Shape("large", Keys.IN_ORDER, large()),
                new Shape("compact", Keys.IN_ORDER, compact()),
                new Shape("pretty", Keys.INDENTED, compact(), unreadOfAWebhook()),
                new Shape("ledger", Keys.IN_ORDER, ledger()),
                new Shape("logs", Keys.IN_ORDER, logs()),
                new Shape("vectors", Keys.IN_ORDER, vectors()));
    }

    /** The shape of this name. */
    public static Shape named(String name) {
        return all().stream()
                .filter(shape -> shape.toString().equals(name))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("The shape '" + name + "' is not one of " + all()));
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

    private static List<Field> wide(int columns) {
        List<Values> kinds =
                List.of(ints(1000), hundredths(0, 100), ACTIONS, skewedIds(100_000), booleans(), COUNTRIES.orNull(0.5));
        List<Field> fields = new ArrayList<>(List.of(ID, TIME, USER));
        while (fields.size() < columns) {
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

    private static List<Field> unreadOfAWebhook() {
        Values client = struct(List.of(
                field("ip", text(Shapes::address)),
                field("agent", oneOf("Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0", "okhttp/4.12.0", "curl/8.5.0")),
                field("languages", oneOf("en-US", "de-DE", "pt-BR").inListsOfUpTo(3))));
        return List.of(
                field("delivery_id", uuids()),
                field("client", client),
                field("attempt", ints(3)),
                field("signature", text(random -> "sha256=" + hex(random, 32))));
    }

    private static List<Field> ledger() {
        return List.of(
                field("entry_id", longIds()),
                field("transfer_id", longIds()),
                USER,
                TIME,
                field("value_date", dates(30)),
                field("due_date", dates(720).orNull(0.6)),
                field("currency", oneOf("EUR", "USD", "GBP", "CHF", "JPY")),
                field("amount", decimals(2, 5_000_000)),
                field("fee", decimals(4, 100_000).orNull(0.5)),
                field("balance", decimals(2, 100_000_000_000L)),
                field("reversed", booleans()));
    }

    private static List<Field> logs() {
        Values lines = text(random -> address(random) + " \"GET /api/v2/orders/" + random.nextInt(1_000_000_000)
                + "?cursor=" + hex(random, 6) + " HTTP/1.1\" " + (random.nextInt(20) == 0 ? 503 : 200) + " "
                + random.nextInt(100_000) + " bytes in " + skewed(random, 5000) + " ms");
        return List.of(
                TIME,
                field("level", oneOf("INFO", "DEBUG", "WARN", "ERROR")),
                field("pod", text(random -> "orders-7d9f8c6b5-" + Integer.toString(random.nextInt(50_000), 36))),
                field("trace_id", text(random -> hex(random, 16))),
                field("span_id", text(random -> hex(random, 8))),
                USER,
                field("message", lines));
    }

    private static List<Field> vectors() {
        return List.of(ID, TIME, USER, field("embedding", weights().inLists(random -> 128)));
    }

    private static String address(SplittableRandom random) {
        return "10." + random.nextInt(256) + "." + random.nextInt(256) + "." + random.nextInt(256);
    }

    private static String hex(SplittableRandom random, int bytes) {
        byte[] drawn = new byte[bytes];
        random.nextBytes(drawn);
        return HexFormat.of().formatHex(drawn);
    }

    private static List<Field> large() {
        SplittableRandom random = new SplittableRandom(0);
        List<String> words = Stream.generate(() -> Long.toString(random.nextLong(1L << random.nextInt(10, 45)), 36))
                .limit(5_000)
                .toList();
        return List.of(ID, TIME, USER, field("event_type", ACTIONS), field("body", prose(19_850, words)));
    }
}
