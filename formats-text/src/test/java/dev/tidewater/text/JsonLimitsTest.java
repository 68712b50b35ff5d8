package dev.tidewater.text;

import static dev.tidewater.text.Rows.decode;
import static dev.tidewater.text.Rows.lastRow;
import static dev.tidewater.text.Rows.refusal;
import static dev.tidewater.text.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.column.Allowance;
import dev.tidewater.column.Columns;
import dev.tidewater.column.MapColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.value.Schemas;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLimitsTest {
    @Test
    void refusesAMessageOverTheSizeLimit() {
        Json json = Json.of("v int").maxMessageBytes(7);
        assertThat(row(json, "{\"v\":1}")).containsExactly(1);
        assertThat(refusal(json, "{\"v\":12}")).contains("8 bytes", "limit is 7", ".maxMessageBytes(");

        byte[] huge = new byte[(64 << 20) + 1];
        assertThatThrownBy(() -> Json.of("v int").decoder().decode(huge, 0, huge.length))
                .hasMessageContaining("limit is " + Math.min(64 << 20, Allowance.RECORD_BYTES));
    }

    @ParameterizedTest
    @ValueSource(strings = {"v string", "other int"})
    void limitsNestingInTextAndInSkippedFields(String schema) {
        assertThat(row(Json.of(schema), nestedArrays(999))).hasSize(1);
        assertThat(refusal(Json.of(schema), nestedArrays(1000))).contains("nested more than 1000 levels");
        assertThat(refusal(Json.of(schema), "{\"v\":".repeat(200_000))).contains("nested more than 1000 levels");
    }

    @Test
    void readsTheDeepestSchema() {
        int depth = Schemas.MAX_DEPTH;
        Json json = Json.of("v " + "list<".repeat(depth) + "int" + ">".repeat(depth));
        assertThat(row(json, nestedArrays(depth))).hasToString("[".repeat(depth + 1) + "1" + "]".repeat(depth + 1));
    }

    @Test
    void findsTheOneRepeatedKeyOfAHugeMap() {
        String entries = members(300_000);
        Decoder decoder = decode(Json.of("m map<string,int>").decoder(), "{\"m\":{" + entries + "}}");
        assertThat(((MapColumn) decoder.columns().get(0)).keys().size()).isEqualTo(300_000);
        assertThatThrownBy(() -> decode(decoder, "{\"m\":{" + entries + ",\"k7\":0}}"))
                .hasMessageContaining("entry 300001 repeats a key, \"k7\"");
    }

    @Test
    void skipsHugeObjects() {
        String members = members(300_000);
        Decoder decoder = decode(Json.of("v int").decoder(), "{\"x\":{" + members + "}," + members + ",\"v\":1}");
        assertThat(lastRow(decoder)).containsExactly(1);
        assertThat(decoder.skippedFields()).isEqualTo(300_001);
    }

    @Test
    void oneLongStringDoesNotGrowTheOtherColumns() {
        String text = "é\\n".repeat(500_000);
        Decoder decoder = decode(
                Json.of("a string, b string, c string").decoder(), "{\"a\":\"x\",\"b\":\"y\",\"c\":\"" + text + "\"}");
        assertThat(lastRow(decoder)).containsExactly("x", "y", "é\n".repeat(500_000));
        assertThat(Columns.retainedBytes(decoder.columns())).isLessThan(2 * Columns.dataBytes(decoder.columns()));
    }

    private static String nestedArrays(int depth) {
        return "{\"v\":" + "[".repeat(depth) + "1" + "]".repeat(depth) + "}";
    }

    private static String members(int count) {
        return IntStream.range(0, count).mapToObj(i -> "\"k" + i + "\":" + i).collect(Collectors.joining(","));
    }
}
