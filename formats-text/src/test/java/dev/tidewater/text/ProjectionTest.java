package dev.tidewater.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Format;
import dev.tidewater.value.Schemas;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProjectionTest {
    @Test
    void jsonReadsAnyFieldsWithTheirDeclaredSpellingAndCountsNoneAsSkipped() throws Exception {
        Format json = Rows.serialized(
                projected(Json.of("id long, day date").epoch("day", ChronoUnit.DAYS), "day date, kind string"));
        String message = "{\"id\":1,\"day\":1,\"kind\":\"a\"}";

        assertThat(Rows.row(json, message)).containsExactly(LocalDate.of(1970, 1, 2), "a");
        assertThat(Rows.decode(json.decoder(), message).skippedFields()).isZero();
        assertThat(Rows.refusal(json, "7")).contains("not a JSON object");
    }

    @Test
    void aPlainJsonValueFillsASingleColumn() {
        assertThat(Rows.row(projected(Json.inferred(), "id long"), " 7 ")).containsExactly(7L);
        assertThat(Rows.row(projected(Json.inferred(), "id long"), "{\"id\":7}"))
                .containsExactly(7L);
        assertThat(Rows.row(projected(Json.allColumns(), "id string"), "\"a\"")).containsExactly("a");
        assertThat(Rows.row(projected(Json.allColumns(), "id list<int>"), "[1]"))
                .containsExactly(List.of(1));
        assertThat(Rows.refusal(projected(Json.allColumns(), "id long"), "7 8")).contains("text follows the value");
    }

    @Test
    void textIsTheValueOfASingleColumn() {
        assertThat(Rows.row(projected(Text.utf8(), "id int"), "42")).containsExactly(42);
        assertThat(Text.utf8().projectedTo(Schemas.parse("a int, b int"))).isEmpty();
        assertThat(Text.utf8().projectedTo(Schemas.parse("a binary"))).isEmpty();
    }

    @Test
    void csvReadsDeclaredFieldsFromTheirPositionsAndConvertsNoOthers() {
        Csv csv = Csv.of("id int, name string, age int").separator(';');

        assertThat(Rows.row(projected(csv, "AGE long, name string"), "x;Ann;7")).containsExactly(7L, "Ann");
        assertThat(Rows.refusal(projected(csv, "name string"), "1;Ann")).contains("has 2 fields, and the schema has 3");
        assertThat(Rows.row(projected(Csv.of("id int"), "key long"), "7")).containsExactly(7L);
        assertThat(csv.projectedTo(Schemas.parse("other int"))).isEmpty();
    }

    private static Format projected(Format format, String columns) {
        return format.projectedTo(Schemas.parse(columns)).orElseThrow();
    }
}
