package dev.tidewater.protobuf;

import static dev.tidewater.protobuf.Rows.hex;
import static dev.tidewater.protobuf.Rows.proto3;
import static dev.tidewater.protobuf.Rows.read;
import static dev.tidewater.protobuf.Rows.refusal;
import static dev.tidewater.protobuf.Rows.rewritten;
import static dev.tidewater.protobuf.Rows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.TextFormat;
import com.sun.management.ThreadMXBean;
import dev.tidewater.Format;
import dev.tidewater.spi.Decoder;
import dev.tidewater.value.Schemas;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtobufTest {
    @Test
    void unsignedNumbersAreWidenedAndNeverWrapped() {
        Protobuf format = proto3("uint32 a = 1; fixed32 b = 2; uint64 c = 3; fixed64 d = 4;");

        assertThat(Schemas.describe(format.schema())).isEqualTo("a long, b long, c decimal(20,0), d decimal(20,0)");
        assertThat(read(format, "08ffffffff0f 15ffffffff 18ffffffffffffffffff01 21ffffffffffffffff"))
                .isEqualTo("[4294967295, 4294967295, 18446744073709551615, 18446744073709551615]");
        assertThatThrownBy(() -> write(proto3("uint32 a = 1;"), "a int", -1))
                .hasMessage("in-0, offset 0: field 'a' is -1, which is not an unsigned number of 32 bits");
        assertThatThrownBy(
                        () -> write(proto3("uint64 a = 1;"), "a decimal(20,0)", new BigDecimal("18446744073709551616")))
                .hasMessageContaining("not an unsigned number of 64 bits");
    }

    @Test
    void aDefaultIsOnlyForAnAbsentFieldAndNeverHidesAOneofsCase() {
        Protobuf format = Protobuf.of("""
                message M {
                  optional int32 a = 1 [default = 5];
                  optional int32 b = 2;
                  oneof o { int32 c = 3 [default = 6]; }
                  required string d = 4;
                }""", "M");

        assertThat(read(format, "2200")).isEqualTo("[5, null, null, ]");
        assertThat(read(format, "0800 1000 1800 2200")).isEqualTo("[0, 0, 0, ]");
        assertThat(refusal(format, hex("0800"))).isEqualTo("field 'd' is missing, but required");
        assertThatThrownBy(() -> write(format, "a int, b int, c int, d string", 1, null, null, null))
                .hasMessageEndingWith("field 'd' is null, but required");
    }

    @Test
    void aNullIsNotWrittenAsZeroUnlessAskedFor() {
        Protobuf format = proto3("int32 n = 1; optional int32 m = 2;");

        assertThat(write(format, "n int, m int", 0, null)).isEmpty();
        assertThatThrownBy(() -> write(format, "n int, m int", null, 0))
                .hasMessageContaining("field 'n' is null, which readers would take for its default value");
        assertThat(write(format.with(Protobuf.Option.NULLS_AS_DEFAULTS), "n int, m int", null, 0))
                .isEqualTo(hex("1000"));
    }

    @Test
    void anEmptyMessageIsNoEmptyStructAndKeepsItsCase() {
        Protobuf format = proto3("message On {} oneof state { On on = 1; google.protobuf.Empty off = 2; }");

        assertThat(Schemas.describe(format.schema()))
                .isEqualTo("on struct<_present:boolean>, off struct<_present:boolean>");
        assertThat(read(format, "0a00 1200")).isEqualTo("[null, Record(true)]");
        assertThat(rewritten(format, hex("0a00"))).isEqualTo(hex("0a00"));
        assertThat(read(proto3(""), "")).isEqualTo("[true]");
    }

    @Test
    void aTypeWithinItselfIsKeptAsItsBytes() {
        Protobuf format = proto3("int32 n = 1; repeated M children = 2;");
        byte[] tree = hex("0801 1206 0802 1202 0803");

        assertThat(Schemas.describe(format.schema())).isEqualTo("n int, children list<binary>");
        assertThat(rewritten(format, tree)).isEqualTo(tree);
    }

    @Test
    void groupsAreStructs() {
        Protobuf format = Protobuf.of("message M { repeated group Item = 1 { optional int32 n = 2; } }", "M");

        assertThat(Schemas.describe(format.schema())).isEqualTo("item list<struct<n:int>>");
        assertThat(read(format, "0b 1007 0c 0b 0c")).isEqualTo("[[Record(7), Record(null)]]");
        assertThat(rewritten(format, hex("0b 1007 0c 0b 0c"))).isEqualTo(hex("0b 1007 0c 0b 0c"));
    }

    @Test
    void unknownFieldsAreCountedAtAnyDepthButNotInARefusedMessage() {
        Protobuf format = proto3("message N { int32 n = 1; } N inner = 1;");
        Decoder decoder = format.decoder();

        assertThatThrownBy(() -> Rows.append(decoder, hex("1001 0a"))).hasMessageContaining("cut off");
        assertThat(Rows.append(decoder, hex("1001 0a04 0807 1001 1b 0801 1c 2500000000")))
                .hasToString("[Record(7)]");
        assertThat(decoder.skippedFields()).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            08 8080808008             | field 'n' is 2147483648, which does not fit in 32 bits with a sign
            0a 01 41                  | field 'n' is a run of bytes, but is declared as int32, which is a varint
            08 ffffffffffffffffff7f   | the message is not valid Protobuf: a number has more than 64 bits
            12 01 ff                  | field 's' is "\\xFF", which is not valid UTF-8
            12 ffffffff07 41          | the message is not valid Protobuf: it is cut off, with 1 bytes left of a value of 2147483647
            1a 01 08                  | field 'inner' is not valid Protobuf: it is cut off
            1a 01 08 1a 01 07         | field 'inner' is not valid Protobuf: it is cut off
            0c                        | the message is not valid Protobuf: field 1 is a group's end
            0801 0000                 | the message is not valid Protobuf: a field has the number 0
            00 00000001 00 0801       | the message is not valid Protobuf: it starts with a zero byte, as a schema registry's
            """)
    void badBytesAreRefusedByPlaceAndCause(String message, String reason) {
        Protobuf format = proto3("message N { int32 n = 1; } int32 n = 1; string s = 2; N inner = 3;");

        assertThat(refusal(format, hex(message))).startsWith(reason);
    }

    @Test
    void nestingPastTheLimitIsRefused() {
        assertThat(refusal(proto3("int32 n = 1;"), hex("13".repeat(100_000)))).contains("nested more than 100 deep");
        assertThatThrownBy(() -> Protobuf.of(chain(150, "M%s a = 1;"), "M0")).hasMessageContaining("nested 100 deep");
        assertThatThrownBy(() -> Protobuf.of(chain(40, "M%s a = 1; M%1$s b = 2;"), "M0"))
                .hasMessageContaining("over 10000 fields");
        assertThatThrownBy(() -> Protobuf.of("message M {".repeat(100_000), "M"))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void rowsThatProtobufCannotHoldAreRefused() {
        assertThatThrownBy(() -> write(proto3("oneof o { int32 a = 1; int32 b = 2; }"), "a int, b int", 1, 2))
                .hasMessageEndingWith("field 'b' is set, and so is field 'a' of the same oneof");
        assertThatThrownBy(() -> write(proto3("repeated int32 a = 1;"), "a list<int>", Arrays.asList(1, null)))
                .hasMessageContaining("a list with a null");
        assertThatThrownBy(() -> write(proto3("enum E { A = 0; } E e = 1;"), "e string", "B"))
                .hasMessageEndingWith("field 'e' is \"B\", which is neither a number nor a name of M.E");
        assertThatThrownBy(() -> write(proto3("int32 a = 1;"), "b int", 1)).hasMessageContaining("needs a column 'a'");
    }

    @Test
    void importsAreNeededOnlyForTheirTypes() {
        String order = """
                syntax = "proto3";
                package shop;
                import "common/money.proto";
                import "validate/validate.proto";
                message Order { string id = 1 [(validate.rules).string.min_len = 1]; common.Money total = 2; }
                """;
        String money = "\uFEFFsyntax = 'proto3'; package common; message Money { int64 cents = 1; }";

        Protobuf orders = Protobuf.of(order, "shop.Order", Map.of("common/money.proto", money));

        assertThat(Schemas.describe(orders.schema())).isEqualTo("id string, total struct<cents:long>");
        assertThatThrownBy(() -> Protobuf.of(order, "Order"))
                .hasMessage("Field 'total' of shop.Order is a common.Money, which is not defined. These imports were"
                        + " not given: [common/money.proto, validate/validate.proto]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            message N {}                                                 | There is no message 'M'. The schema has [N]
            message A { message M {} } message B { message M {} }        | could be any of [A.M, B.M]
            message M { optional int32 a = 1; optional int32 b = 1; }    | has the name or number of another
            message M { optional int32 a = 1 [default = x]; }            | has a default of another type
            message M { map<double, int32> a = 1; }                      | a key that is an integer, a bool or a string
            message M { optional int32 a 1; }                            | Syntax error in the schema:1:
            edition = "2023"; message M {}                               | as a descriptor set
            """)
    void aBadSchemaIsRefusedAtOnce(String text, String reason) {
        assertThatThrownBy(() -> Protobuf.of(text, "M"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aDescriptorSetMayBeInAnEdition() throws Exception {
        byte[] set = TextFormat.parse("""
                file { name: "m.proto" syntax: "editions" edition: EDITION_2023
                  message_type { name: "M"
                    field { name: "a" number: 1 type: TYPE_INT32 }
                    field { name: "b" number: 2 type: TYPE_INT32 options { features { field_presence: IMPLICIT } } }
                    field { name: "c" number: 3 type: TYPE_INT32 label: LABEL_REPEATED }
                    field { name: "d" number: 4 type: TYPE_MESSAGE type_name: ".google.protobuf.Int32Value"
                            options { features { message_encoding: DELIMITED } } } } }
                """, FileDescriptorSet.class).toByteArray();
        Protobuf format = Protobuf.of(set, "M");

        assertThat(read(format, "1801 23 0805 24")).isEqualTo("[null, 0, [1], 5]");
        assertThat(rewritten(format, hex("1801 23 0805 24"))).isEqualTo(hex("1a0101 23 0805 24"));
        assertThatThrownBy(() -> Protobuf.of(hex("0a05"), "M")).hasMessageContaining("not a descriptor set");
    }

    @Test
    void aSerializedProjectionReadsJustItsFields() throws Exception {
        Format format = proto3("int32 a = 1; M next = 2; oneof o { int32 b = 3; int32 c = 4; }")
                .projectedTo(Schemas.parse("B long"))
                .orElseThrow();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
            output.writeObject(format);
        }
        Format copy = (Format) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();

        assertThat(read(copy, "0801 1807")).isEqualTo("[7]");
        assertThat(read(copy, "1807 2001")).isEqualTo("[null]");
    }

    @Test
    void decodingAllocatesNothingPerRow() {
        Decoder decoder = proto3("""
                        enum E { A = 0; } string s = 1; google.protobuf.Timestamp t = 2; map<string, int32> m = 3;
                        repeated uint64 r = 4; E e = 5;""").decoder();
        byte[] message = hex("0a0141 12020801 1a050a01411001 1a050a01421002 22020102");
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rows = 10_000;
        long allocated = 0;
        for (int batch = 0; batch < 2; batch++) {
            decoder.clear();
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int row = 0; row < rows; row++) {
                decoder.decode(message, 0, message.length);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(allocated).isLessThan(rows);
    }

    private static String chain(int length, String fields) {
        return IntStream.range(0, length)
                .mapToObj(i -> "message M" + i + " { " + fields.formatted(i + 1) + " }")
                .collect(Collectors.joining("", "syntax = 'proto3';", "message M" + length + " {}"));
    }
}
