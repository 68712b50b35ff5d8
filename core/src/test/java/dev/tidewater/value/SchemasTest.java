package dev.tidewater.value;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemasTest {
    @Test
    void numbersFieldsAsANewTableWould() {
        assertThat(Schemas.parse("v struct<a:int>, Id LONG Not Null, l list<string>")
                        .asStruct())
                .isEqualTo(Types.StructType.of(
                        optional(1, "v", Types.StructType.of(optional(4, "a", Types.IntegerType.get()))),
                        required(2, "Id", Types.LongType.get()),
                        optional(3, "l", Types.ListType.ofOptional(5, Types.StringType.get()))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a boolean, b int, c long not null, d float, e double, f decimal(38,10), g date, h time",
                "a timestamp, b timestamptz, c timestamp_ns, d timestamptz_ns, e string, f uuid, g binary, h fixed(4)",
                "v struct<a:int not null, key:list<map<date,struct<x:long> not null> not null>> not null",
                "`odd name` string, `a``b` int, `x.y` int, größe int, a int, A int"
            })
    void describesASchemaAsTheTextThatDeclaresIt(String text) {
        assertThat(Schemas.describe(Schemas.parse(text))).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BIGINT                        | long
            Integer                       | int
            bool                          | boolean
            varchar(20)                   | string
            double precision              | double
            numeric( 9 , 2 )              | decimal(9,2)
            decimal(9)                    | decimal(9,0)
            fixed[16]                     | fixed(16)
            timestamp with time zone      | timestamptz
            TIMESTAMP WITHOUT TIME ZONE   | timestamp
            ARRAY<array<real>>            | list<list<float>>
            struct<a int null, "b c": int>| struct<a:int, `b c`:int>
            """)
    void knowsTheUsualAliases(String alias, String type) {
        assertThat(Schemas.describe(Schemas.parseType(alias))).isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~~                       | 1  | expected a field name
            a int,                   | 7  | expected a field name
            a int b int              | 7  | expected ',' or the end
            a strng                  | 3  | 'strng' is not a type
            a variant                | 3  | 'variant' is not a type
            user-id int              | 5  | `backticks`
            a int, a long            | 8  | 'a' is used twice
            v struct<x:int, x:int>   | 17 | 'x' is used twice
            v struct<>               | 3  | at least one field
            v list<int               | 11 | expected '>'
            v map<int>               | 10 | expected ','
            v decimal                | 10 | precision and scale
            v decimal(39,0)          | 11 | a precision from 1 to 38
            v decimal(2,3)           | 13 | a scale from 0 to 2
            v fixed(99999999999)     | 9  | a length
            `v int                   | 1  | never closes
            """)
    void namesThePositionAndCauseOfAMistake(String text, int position, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Schemas.parse(text))
                .withMessageContaining("position " + position + " ")
                .withMessageContaining(cause);
    }

    @Test
    void refusesTwoFieldsWithOnePath() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Schemas.parse("`a.b` int, a struct<b:int>"))
                .withMessageContaining("a.b");
    }

    @Test
    void limitsNesting() {
        assertThat(Schemas.describe(Schemas.parse(nested(Schemas.MAX_DEPTH)))).isEqualTo(nested(Schemas.MAX_DEPTH));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Schemas.parse(nested(100_000)))
                .withMessageContaining("nested more than 100 deep");
    }

    private static String nested(int depth) {
        return "v " + "list<".repeat(depth) + "int" + ">".repeat(depth);
    }
}
