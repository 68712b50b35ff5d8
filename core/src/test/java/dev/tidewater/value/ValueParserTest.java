package dev.tidewater.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int            | 2147483647                           | 2147483647
            int            | ' +007 '                             | 7
            int            | 12.000                               | 12
            int            | 1200e-2                              | 12
            int            | -0e999999999999999999999             | 0
            long           | -9223372036854775808                 | -9223372036854775808
            long           | 9.223372036854775807e18              | 9223372036854775807
            double         | -0.0                                 | -0.0
            double         | .5                                   | 0.5
            double         | 4.9e-324                             | 4.9E-324
            double         | nan                                  | NaN
            double         | -Infinity                            | -Infinity
            float          | +Inf                                 | Infinity
            float          | 1.00000017881393432617187499         | 1.0000001
            decimal(4,2)   | -99.990                              | -99.99
            decimal(2,2)   | 0                                    | 0.00
            decimal(38,0)  | -18446744073709551616                | -18446744073709551616
            decimal(38,30) | 1.5                                  | 1.500000000000000000000000000000
            boolean        | tRuE                                 | true
            boolean        | false                                | false
            boolean        | 0                                    | false
            date           | 2000-02-29                           | 2000-02-29
            date           | 2024-03-09 00:00:00                  | 2024-03-09
            time           | 07:05                                | 07:05
            time           | 23:59:59.9999999                     | 23:59:59.999999
            timestamp      | 2031-07-01                           | 2031-07-01T00:00
            timestamp      | 2031-07-01 08:09:10,250              | 2031-07-01T08:09:10.250
            timestamptz    | 1969-12-31T23:59:59.9999999Z         | 1969-12-31T23:59:59.999999Z
            timestamptz    | 2031-07-01t08:09z                    | 2031-07-01T08:09Z
            timestamptz    | 2031-07-01 08:09:10+02               | 2031-07-01T06:09:10Z
            timestamptz    | 2031-07-01 08:09:10 -0330            | 2031-07-01T11:39:10Z
            timestamptz    | 2031-07-01T08:09:10+23:59            | 2031-06-30T08:10:10Z
            timestamptz    | 2031-07-01 08:09:10.5 UTC            | 2031-07-01T08:09:10.500Z
            timestamp_ns   | 2031-07-01T08:09:10.123456789999     | 2031-07-01T08:09:10.123456789
            timestamptz_ns | 1677-09-21T00:12:43.145224192Z       | 1677-09-21T00:12:43.145224192Z
            string         | ' é '                                | ' é '
            uuid           | F47AC10B-58CC-4372-A567-0E02B2C3D479 | f47ac10b-58cc-4372-a567-0e02b2c3d479
            uuid           | f47ac10b58cc4372a5670e02b2c3d479     | f47ac10b-58cc-4372-a567-0e02b2c3d479
            """)
    void readsOrdinarySpellings(String type, String text, String value) {
        assertThat(Parsed.value(type, text)).hasToString(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int            | ''                                   | not an int
            int            | 2147483648                           | out of range
            int            | 0.5                                  | fraction
            int            | 1,000                                | not an int
            int            | 0x10                                 | not an int
            int            | ١٢                                   | not an int
            long           | 9223372036854775808                  | out of range
            long           | 1e999999999                          | out of range
            long           | 1e-999999999                         | fraction
            double         | 1e309                                | out of range
            double         | 1e-325                               | out of range
            double         | 1.5d                                 | not a double
            double         | 0x1p3                                | not a double
            float          | 3.5e38                               | out of range
            float          | 1e-46                                | out of range
            decimal(9,2)   | 12,50                                | "12,50", which is not a decimal(9,2)
            decimal(9,2)   | 0.125                                | rounded
            decimal(4,2)   | 100                                  | out of range
            decimal(38,0)  | 1e999999999                          | out of range
            decimal(9,2)   | NaN                                  | not a decimal
            boolean        | 2                                    | true, false, 1 or 0
            date           | 1900-02-29                           | exists
            date           | 09/03/2024                           | spelled like
            date           | 19791                                | declared unit
            date           | 2024-03-09T10:00:00                  | would be lost
            time           | 24:00:00                             | exists
            time           | 10:00:00Z                            | spelled like
            timestamp      | 2031-07-01T08:09:10Z                 | offset would be lost
            timestamptz    | 2016-12-31T23:59:60Z                 | exists
            timestamptz    | 2031-07-01T08:09:10.Z                | spelled like
            timestamptz    | 2031-07-01T08:09:10+02:              | spelled like
            timestamptz    | 2031-07-01T08:09:10+2                | spelled like
            timestamptz    | 2031-07-01 08:09:10 CET              | spelled like
            timestamptz    | 2031-07-01 08:09:10 UTC+2            | spelled like
            timestamptz    | 2031-07-01 08:09:10 PM               | spelled like
            timestamptz_ns | 2262-04-12T00:00:00Z                 | out of range
            uuid           | f47ac10b-58cc-4372-a5670-e02b2c3d479 | hexadecimal
            binary         | not base64                           | base64
            fixed(3)       | AQI=                                 | 2 bytes
            """)
    void refusesWhatWouldBeLostOrGuessed(String type, String text, String cause) {
        assertThatThrownBy(() -> Parsed.value(type, text))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void readsBytesFromBase64() {
        assertThat(Parsed.value("binary", "/wAB")).isEqualTo(ByteBuffer.wrap(new byte[] {-1, 0, 1}));
        assertThat(Parsed.value("fixed(2)", "AQI")).isEqualTo(new byte[] {1, 2});
    }

    @ParameterizedTest
    @ValueSource(strings = {"long", "double", "float", "decimal(38,2)"})
    void copesWithAMillionDigitsAndCutsThemShortInErrors(String type) {
        String zeros = "0".repeat(1_000_000);
        assertThat(((Number) Parsed.value(type, "5" + zeros + "e-1000000")).doubleValue())
                .isEqualTo(5);
        assertThatThrownBy(() -> Parsed.value(type, "5" + zeros))
                .hasMessageContaining("(1000001 bytes)")
                .message()
                .hasSizeLessThan(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timestamptz  | SECONDS | 1700000000           | 2023-11-14T22:13:20Z
            timestamptz  | SECONDS | 1700000000.1234567   | 2023-11-14T22:13:20.123456Z
            timestamptz  | MILLIS  | 1.7e12               | 2023-11-14T22:13:20Z
            timestamptz  | MILLIS  | -1                   | 1969-12-31T23:59:59.999Z
            timestamptz  | MILLIS  | 2031-07-01T08:09Z    | 2031-07-01T08:09Z
            timestamp    | NANOS   | -1                   | 1969-12-31T23:59:59.999999
            timestamp_ns | NANOS   | 1700000000000000001  | 2023-11-14T22:13:20.000000001
            timestamp_ns | SECONDS | 9223372036           | 2262-04-11T23:47:16
            date         | DAYS    | -1                   | 1969-12-31
            date         | MILLIS  | 86400000             | 1970-01-02
            time         | MILLIS  | 86399999             | 23:59:59.999
            """)
    void readsCountsOfADeclaredUnit(String type, ChronoUnit unit, String text, String value) {
        assertThat(Parsed.value(ValueParser.ofEpoch(Schemas.parseType(type), unit), text))
                .hasToString(value);
    }

    @ParameterizedTest
    @CsvSource({
        "timestamptz, SECONDS, 1700000000000, out of range",
        "timestamp_ns, SECONDS, 9223372037, out of range",
        "date, DAYS, 20240309, out of range",
        "date, DAYS, 1.5, time of day",
        "date, MILLIS, 86400001, time of day",
        "time, SECONDS, 86400, out of range",
        "time, SECONDS, -1, out of range"
    })
    void refusesCountsThatDoNotFit(String type, ChronoUnit unit, String text, String cause) {
        ValueParser parser = ValueParser.ofEpoch(Schemas.parseType(type), unit);
        assertThatThrownBy(() -> Parsed.value(parser, text))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            date        | dd.MM.yyyy             | 09.03.2024                     | 2024-03-09
            date        | yyyyMMdd               | 20240309                       | 2024-03-09
            time        | h:mm a                 | 2:05 pm                        | 14:05
            timestamp   | d MMMM yyyy            | 9 MARCH 2024                   | 2024-03-09T00:00
            timestamptz | dd/MMM/yyyy:HH:mm:ss Z | 09/Sep/2024:14:25:36 +0200     | 2024-09-09T12:25:36Z
            timestamptz | yyyy-MM-dd HH:mm VV    | 2024-07-01 12:00 Europe/Berlin | 2024-07-01T10:00Z
            """)
    void readsADeclaredPattern(String type, String pattern, String text, String value) {
        assertThat(Parsed.value(ValueParser.ofPattern(Schemas.parseType(type), pattern), text))
                .hasToString(value);
    }

    @ParameterizedTest
    @CsvSource({
        "date, dd.MM.yyyy, 30.02.2024, exists",
        "date, dd.MM.yyyy, 2024-03-09, dd.MM.yyyy",
        "date, dd.MM.yyyy HH:mm, 09.03.2024 10:00, time of day",
        "timestamptz, yyyy-MM-dd HH:mm VV, 2024-10-27 02:30 Europe/Berlin, skip or repeat",
        "timestamp_ns, dd.MM.yyyy, 01.01.3000, out of range"
    })
    void refusesTextThatDoesNotFitItsPattern(String type, String pattern, String text, String cause) {
        assertThatThrownBy(() -> Parsed.value(ValueParser.ofPattern(Schemas.parseType(type), pattern), text))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "date, YYYY-MM-dd, needs a year",
        "date, yyyy-mm-dd, MM is the month",
        "timestamp, yyyy-MM-dd hh:mm, hh with a",
        "timestamp, yyyy-MM-dd HH:mmXXX, offset would be lost",
        "timestamptz, yyyy-MM-dd HH:mm z, several zones",
        "time, yyyy-MM-dd HH:mm, no date",
        "int, yyyy, not a date"
    })
    void refusesAPatternThatCannotGiveTheType(String type, String pattern, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ValueParser.ofPattern(Schemas.parseType(type), pattern))
                .withMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({"Pacific/Chatham, tr-TR", "America/St_Johns, ar-EG", "Asia/Bangkok, th-TH-u-ca-buddhist-nu-thai"})
    void ignoresTheZoneAndLocaleOfTheJvm(String zone, String locale) {
        TimeZone zoneBefore = TimeZone.getDefault();
        Locale localeBefore = Locale.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        Locale.setDefault(Locale.forLanguageTag(locale));
        try {
            assertThat(Parsed.value("TIMESTAMPTZ", "2031-07-01 08:09")).hasToString("2031-07-01T08:09Z");
            assertThat(Parsed.value(
                            ValueParser.ofPattern(Schemas.parseType("timestamptz"), "d MMMM yyyy"), "1 APRIL 2031"))
                    .hasToString("2031-04-01T00:00Z");
            assertThat(Parsed.value("DOUBLE", "INFINITY")).isEqualTo(Double.POSITIVE_INFINITY);
        } finally {
            TimeZone.setDefault(zoneBefore);
            Locale.setDefault(localeBefore);
        }
    }
}
