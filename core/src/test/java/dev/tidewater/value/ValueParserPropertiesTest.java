package dev.tidewater.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The parsers agree with the JDK, both on values and on what to refuse. */
class ValueParserPropertiesTest {
    @Property(seed = "1", tries = 10_000)
    void wholeNumbersAgreeWithBigDecimal(@ForAll Random random) {
        String text = numeral(random);
        assertAgrees("long", text, () -> new BigDecimal(text).longValueExact());
        assertAgrees("int", text, () -> new BigDecimal(text).intValueExact());
    }

    @Property(seed = "1", tries = 10_000)
    void decimalsAgreeWithBigDecimal(@ForAll Random random) {
        String text = numeral(random);
        int precision = 1 + random.nextInt(38);
        int scale = random.nextInt(precision + 1);
        assertAgrees("decimal(" + precision + "," + scale + ")", text, () -> {
            BigDecimal value = new BigDecimal(text).setScale(scale);
            return value.precision() <= precision ? value : null;
        });
    }

    @Property(seed = "1", tries = 10_000)
    void floatingPointAgreesWithTheJdk(@ForAll Random random) {
        String text = random.nextInt(4) == 0 ? Double.toString(finiteDouble(random)) : numeral(random);
        assertAgrees("double", text, () -> inRange(text, Double.parseDouble(text)));
        assertAgrees("float", text, () -> inRange(text, Float.parseFloat(text)));
    }

    @Property(seed = "1", tries = 10_000)
    void longFractionsAgreeWithTheJdk(@ForAll Random random) {
        String whole = random.nextBoolean()
                ? "0"
                : Integer.toString(random.nextInt(-9_999_999, 9_999_999) >> random.nextInt(24));
        String text = whole + "." + "0".repeat(random.nextInt(8)) + digits(random, 1 + random.nextInt(12));
        assertAgrees("double", text, () -> Double.parseDouble(text));
        assertAgrees("float", text, () -> Float.parseFloat(text));
        assertAgrees("decimal(38,20)", text, () -> new BigDecimal(text).setScale(20));
    }

    @Property(seed = "1", tries = 10_000)
    void datesAndTimestampsAgreeWithJavaTime(@ForAll Random random) {
        int year = random.nextBoolean() ? random.nextInt(10_000) : 100 * random.nextInt(100);
        int month = random.nextBoolean() ? 2 : random.nextInt(14);
        int day = random.nextBoolean() ? 28 + random.nextInt(4) : random.nextInt(33);
        String date = format("%04d-%02d-%02d", year, month, day);
        String time = format("%02d:%02d:%02d", random.nextInt(25), random.nextInt(61), random.nextInt(61));
        String fraction = random.nextBoolean() ? "" : "." + digits(random, 1 + random.nextInt(9));
        String offset = format("%s%02d:%02d", random.nextBoolean() ? "+" : "-", random.nextInt(18), random.nextInt(61));
        String text = date + "T" + time + fraction + (random.nextBoolean() ? "Z" : offset);

        assertAgrees("date", date, () -> LocalDate.parse(date));
        assertAgrees("timestamptz", text, () -> inUtc(text).truncatedTo(ChronoUnit.MICROS));
        assertAgrees("timestamptz_ns", text, () -> {
            ChronoUnit.NANOS.between(Instant.EPOCH, inUtc(text));
            return inUtc(text);
        });
    }

    @Property(seed = "1", tries = 5_000)
    void aTimestampWithAForeignCharacterIsRefused(@ForAll Random random) {
        StringBuilder text = new StringBuilder("2031-07-01T08:09:10.123456789+02:00");
        String foreign = "/;!*aé\0";
        text.setCharAt(random.nextInt(text.length()), foreign.charAt(random.nextInt(foreign.length())));
        assertThat(Parsed.attempt("timestamptz", text.toString())).isEmpty();
    }

    @Property(seed = "1", tries = 5_000)
    void epochSecondsAreRoundedDownToMicroseconds(@ForAll Random random) {
        BigDecimal seconds = BigDecimal.valueOf(random.nextLong() >> 29 + random.nextInt(30), random.nextInt(12));
        long micros = seconds.movePointRight(6).setScale(0, RoundingMode.FLOOR).longValueExact();
        ValueParser parser = ValueParser.ofEpoch(Schemas.parseType("timestamptz"), ChronoUnit.SECONDS);
        assertThat(Parsed.value(parser, seconds.toString()))
                .isEqualTo(Instant.EPOCH.plus(micros, ChronoUnit.MICROS).atOffset(ZoneOffset.UTC));
    }

    @Property(seed = "1", tries = 20_000)
    void utf8ValidationAgreesWithTheJdk(@ForAll Random random) {
        int[] edges = {0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5};
        byte[] bytes = ("a".repeat(random.nextInt(10)) + "é東🚀" + "b".repeat(random.nextInt(10))).getBytes(UTF_8);
        for (int changes = random.nextInt(3); changes > 0; changes--) {
            bytes[random.nextInt(bytes.length)] = (byte) edges[random.nextInt(edges.length)];
        }
        int end = bytes.length - random.nextInt(5);
        ByteBuffer input = ByteBuffer.wrap(bytes, 0, end);
        UTF_8.newDecoder().decode(input, CharBuffer.allocate(bytes.length), true);
        assertThat(Utf8.validUntil(bytes, 0, end)).isEqualTo(input.position());
    }

    private static void assertAgrees(String type, String text, Supplier<Object> oracle) {
        Optional<Object> expected;
        try {
            expected = Optional.ofNullable(oracle.get());
        } catch (ArithmeticException | NumberFormatException | DateTimeException e) {
            expected = Optional.empty();
        }
        assertThat(Parsed.attempt(type, text)).as("%s as %s", text, type).isEqualTo(expected);
    }

    private static Number inRange(String text, Number value) {
        boolean underflow = value.doubleValue() == 0 && new BigDecimal(text).signum() != 0;
        return underflow || Double.isInfinite(value.doubleValue()) ? null : value;
    }

    private static OffsetDateTime inUtc(String text) {
        return OffsetDateTime.parse(text).withOffsetSameInstant(ZoneOffset.UTC);
    }

    private static double finiteDouble(Random random) {
        double value = Double.longBitsToDouble(random.nextLong());
        return Double.isFinite(value) ? value : Double.MAX_VALUE;
    }

    /** Mostly a number, of any spelling and often near a limit; sometimes a near miss. */
    private static String numeral(Random random) {
        String[] limits = {"214748364", "922337203685477580", "1844674407370955161", "1677721"};
        StringBuilder text = new StringBuilder(new String[] {"", "", "-", "+"}[random.nextInt(4)]);
        text.append(
                random.nextInt(5) == 0
                        ? limits[random.nextInt(limits.length)] + random.nextInt(10)
                        : digits(random, random.nextInt(random.nextBoolean() ? 9 : 40)));
        if (random.nextBoolean()) {
            text.append('.').append(random.nextInt(4) == 0 ? "00" : digits(random, random.nextInt(10)));
        }
        if (random.nextInt(4) == 0) {
            text.append(random.nextBoolean() ? 'e' : 'E').append(random.nextInt(101) - 50);
        }
        if (random.nextInt(20) == 0) {
            text.insert(random.nextInt(Math.min(text.length(), 3) + 1), "-./:".charAt(random.nextInt(4)));
        }
        return text.toString();
    }

    private static String digits(Random random, int count) {
        StringBuilder digits = new StringBuilder();
        while (digits.length() < count) {
            digits.append(random.nextInt(4) == 0 ? 0 : random.nextInt(10));
        }
        return digits.toString();
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
