package dev.tidewater.protobuf;

import static dev.tidewater.protobuf.Rows.hex;
import static dev.tidewater.protobuf.Rows.proto3;
import static dev.tidewater.protobuf.Rows.read;
import static dev.tidewater.protobuf.Rows.refusal;
import static dev.tidewater.protobuf.Rows.rewritten;
import static dev.tidewater.protobuf.Rows.row;
import static dev.tidewater.protobuf.Rows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Any;
import com.google.protobuf.BytesValue;
import com.google.protobuf.Duration;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Int32Value;
import com.google.protobuf.ListValue;
import com.google.protobuf.Message;
import com.google.protobuf.StringValue;
import com.google.protobuf.Struct;
import com.google.protobuf.TextFormat;
import com.google.protobuf.Timestamp;
import com.google.protobuf.UInt64Value;
import com.google.protobuf.Value;
import dev.tidewater.value.Schemas;
import java.time.OffsetDateTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class WellKnownTypesTest {
    private static final String CENTS = "confluent.type.Decimal v = 1 [(confluent.field_meta) = {params: ["
            + "{key: 'precision', value: '4'}, {key: 'scale', value: '2'}]}];";

    static Stream<Arguments> values() throws TextFormat.ParseException {
        Struct struct = TextFormat.parse("""
                fields { key: 'a"\\n' value { list_value {
                  values { number_value: 7 } values { number_value: 0.1 } values { number_value: -0.0 }
                  values { null_value: NULL_VALUE } values { bool_value: false } values { struct_value {} } } } }
                fields { key: '' value { string_value: 'ö\\\\' } }
                """, Struct.class);
        return Stream.of(
                Arguments.of(timestamp(-1, 999_999_000), "timestamptz", "1969-12-31T23:59:59.999999Z"),
                Arguments.of(timestamp(0, 0), "timestamptz", "1970-01-01T00:00Z"),
                Arguments.of(duration(315_576_000_000L, 999_999_999), "decimal(21,9)", "315576000000.999999999"),
                Arguments.of(duration(-315_576_000_000L, -1), "decimal(21,9)", "-315576000000.000000001"),
                Arguments.of(duration(0, -500_000_000), "decimal(21,9)", "-0.500000000"),
                Arguments.of(Int32Value.of(0), "int", "0"),
                Arguments.of(UInt64Value.of(-1), "decimal(20,0)", "18446744073709551615"),
                Arguments.of(StringValue.of(""), "string", ""),
                Arguments.of(
                        FieldMask.newBuilder().addPaths("a.b").addPaths("c").build(), "list<string>", "[a.b, c]"),
                Arguments.of(
                        Any.pack(Int32Value.of(1)),
                        "struct<type_url:string, value:binary>",
                        "Record(type.googleapis.com/google.protobuf.Int32Value,"
                                + " java.nio.HeapByteBuffer[pos=0 lim=2 cap=2])"),
                Arguments.of(struct, "string", "{\"a\\\"\\u000a\":[7,0.1,-0.0,null,false,{}],\"\":\"ö\\\\\"}"),
                Arguments.of(Value.newBuilder().setStringValue("1").build(), "string", "\"1\""),
                Arguments.of(ListValue.getDefaultInstance(), "string", "[]"));
    }

    @ParameterizedTest
    @MethodSource("values")
    void aWellKnownTypeIsOneValueAndIsWrittenAsItCame(Message value, String type, String text) {
        Protobuf format = holding(value);

        assertThat(Schemas.describe(format.schema())).isEqualTo("v " + type);
        assertThat(row(format, field(value)).get(0)).hasToString(text);
        assertThat(rewritten(format, field(value))).isEqualTo(field(value));
        assertThat(read(format, "")).isEqualTo("[null]");
        assertThat(rewritten(format, new byte[0])).isEmpty();
    }

    @Test
    void nanosecondsAreCutUnlessAskedForAndAlwaysWritten() {
        Timestamp time = timestamp(-1, 999_999_999);
        Protobuf format = holding(time);
        Protobuf exact = format.with(Protobuf.Option.NANOSECONDS);
        OffsetDateTime instant = OffsetDateTime.parse("1969-12-31T23:59:59.999999999Z");

        assertThat(row(format, field(time))).containsExactly(instant.minusNanos(999));
        assertThat(row(exact, field(time))).containsExactly(instant);
        assertThat(write(format, "v timestamptz_ns", instant)).isEqualTo(field(time));
        assertThat(refusal(exact, field(timestamp(10_000_000_000L, 0)))).contains("only from 1677 to 2262");
        assertThat(refusal(format, field(timestamp(1_749_479_136_123L, 0)))).contains("of the years 1 to 9999");
        assertThat(refusal(format, field(timestamp(0, -1)))).contains("not a Timestamp");
    }

    @Test
    void datesAndTimesOfDayMustBeWhole() {
        Protobuf format = proto3("google.type.Date d = 1; google.type.TimeOfDay t = 2;");
        String message = "0a07 08e80f 1002 181d 1209 080e 1019 1824 20e807";

        assertThat(read(format, message)).isEqualTo("[2024-02-29, 14:25:36.000001]");
        assertThat(rewritten(format, hex(message))).isEqualTo(hex(message));
        assertThat(read(format, "0a00 1200")).isEqualTo("[null, 00:00]");
        assertThat(refusal(format, hex("0a04 1002 181d")))
                .isEqualTo("field 'd' is year 0, month 2, day 29, which is not a whole date");
        assertThat(refusal(format, hex("1202 0818"))).startsWith("field 't' is not a time of day");
    }

    @Test
    void aDecimalIsExactInItsDeclaredTypeOrElseText() {
        Protobuf cents = proto3(CENTS);
        Protobuf any = proto3("confluent.type.Decimal v = 1;");

        assertThat(Schemas.describe(cents.schema())).isEqualTo("v decimal(4,2)");
        assertThat(read(cents, "0a06 0a02fb2e 1802")).isEqualTo("[-12.34]");
        assertThat(read(cents, "0a05 0a010f 1801")).isEqualTo("[1.50]");
        assertThat(rewritten(cents, hex("0a06 0a02fb2e 1802"))).isEqualTo(hex("0a08 0a02fb2e 1004 1802"));
        assertThat(refusal(cents, hex("0a06 0a02fb2e 1803"))).contains("-1.234, which does not fit");
        assertThat(refusal(cents, hex("0a06 0a022710 1802"))).contains("100.00, which does not fit");
        assertThat(refusal(any, hex("0a09 0a0101 18ffffffff07"))).contains("the limit of each is 1000");
        assertThat(row(any, write(any, "v string", "0.0000000000000000000000000000000000000000001")))
                .containsExactly("0.0000000000000000000000000000000000000000001");
    }

    @Test
    void aTypeThatOnlyHasAWellKnownNameIsAStruct() {
        String text =
                "syntax = 'proto3'; package google.type; message Date { string s = 1; } message M { Date d = 1; }";

        assertThat(Schemas.describe(Protobuf.of(text, "M").schema())).isEqualTo("d struct<s:string>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [1]                        | it must be a JSON object
            {"a":1} 2                  | text follows the value
            {"a":1,"a":2}              | Duplicate field
            {"a":12345678901234567891} | as a double, 12345678901234567891 would become
            {"a":"\\ud800"}            | half of a surrogate pair
            {"a":                      | end-of-input
            """)
    void textThatAStructWouldChangeIsRefused(String json, String reason) {
        assertThatThrownBy(() -> write(holding(Struct.getDefaultInstance()), "v string", json))
                .hasMessageContainingAll("field 'v'", reason);
    }

    @Test
    void jsonIsNestedUpToTheLimit() {
        Protobuf format = proto3("google.protobuf.Value v = 1;");
        String deepest = "[".repeat(100) + "1" + "]".repeat(100);
        Value deeper = Value.getDefaultInstance();
        for (int i = 0; i < 101; i++) {
            deeper = Value.newBuilder()
                    .setListValue(ListValue.newBuilder().addValues(deeper))
                    .build();
        }

        assertThat(row(format, write(format, "v string", deepest))).containsExactly(deepest);
        assertThat(refusal(format, field(deeper))).isEqualTo("field 'v' is nested more than 100 deep");
    }

    private static Protobuf holding(Message value) {
        return proto3(value.getDescriptorForType().getFullName() + " v = 1;");
    }

    /** A message whose field 1 is this one. */
    private static byte[] field(Message value) {
        return value.getSerializedSize() == 0
                ? hex("0a00")
                : BytesValue.of(value.toByteString()).toByteArray();
    }

    private static Timestamp timestamp(long seconds, int nanos) {
        return Timestamp.newBuilder().setSeconds(seconds).setNanos(nanos).build();
    }

    private static Duration duration(long seconds, int nanos) {
        return Duration.newBuilder().setSeconds(seconds).setNanos(nanos).build();
    }
}
