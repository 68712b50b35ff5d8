package dev.tidewater.internal.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.Transform;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.StructColumn;
import dev.tidewater.spi.Stage;
import dev.tidewater.value.Schemas;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class TransformsTest {
    private final Table people = Table.of("id long not null, name string", "1|ann", "2|null", "3|bo");

    @Test
    void filterKeepsTrueRowsWithTheirOffsets() {
        Table kept = people.apply(new Filter("name <> 'ann'"));

        assertThat(kept).hasToString("3|bo");
        assertThat(kept.batch().offsets().get(0)).isEqualTo(102);
        assertThat(kept.batch().split()).isEqualTo("events-0");
    }

    @Test
    void filterThatKeepsEveryRowReturnsItsInput() {
        assertThat(people.apply(new Filter("id > 0")).batch()).isSameAs(people.batch());
    }

    @Test
    void stageIsReusedForBatchesOfAnySize() {
        Stage stage = new Filter("CASE WHEN n IS NULL THEN TRUE ELSE n > 1 AND n < 9 END").bind(Schemas.parse("n int"));

        assertThat(new Table(stage.apply(Table.of("n int", "null", "1").batch())))
                .hasToString("null");
        assertThat(new Table(stage.apply(Table.of("n int").batch()))).hasToString("");
        assertThat(new Table(stage.apply(Table.of("n int", "1", "2", "9", "3").batch())))
                .hasToString("2,3");
        assertThat(new Table(stage.apply(Table.of("n int", "0").batch()))).hasToString("");
    }

    @Test
    void selectTakesListsStarsAndAliases() {
        Table selected = people.select("ID * 2 AS twice, coalesce(name, 'a,b') as `odd name`", "*");

        assertThat(selected.schema()).isEqualTo("twice long, `odd name` string, id long not null, name string");
        assertThat(selected).hasToString("2|ann|1|ann,4|a,b|2|null,6|bo|3|bo");
        assertThat(selected.batch().columns().get(2))
                .isSameAs(people.batch().columns().get(0));
    }

    @Test
    void nestedFieldIsNullAndOptionalWhereItsStructIs() {
        Table selected = nested().select("s.t.n, s AS a, s AS b").select("n", "a.t.n AS m", "a", "b");

        assertThat(selected.select("n, m")).hasToString("7|7,null|null");
        assertThat(selected.select("n").schema()).isEqualTo("n int");
        assertThat(selected.batch().schema().idToName()).hasSize(12);
    }

    @Test
    void nestedValuesAreCastPartByPart() {
        Table cast = nested().apply(new Cast("s", "struct<tags:list<int>, T:struct<n:string>>"));

        assertThat(cast.select("s.tags, s.t.n || '!' AS n")).hasToString("[1, null]|7!,null|null");
        assertThatThrownBy(() -> nested().apply(new Cast("s", "struct<tags:list<int>>")))
                .hasMessageContaining("each of its fields");
        assertThatThrownBy(() -> nested().compute("CAST(s.tags AS list<int not null>)"))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("required");
    }

    @Test
    void renameAndCastKeepPlaceRequirednessAndDoc() {
        Schema schema = new Schema(
                Types.NestedField.required(5, "a b", Types.IntegerType.get(), "the doc"),
                Types.NestedField.optional(9, "c", Types.StringType.get()));

        Schema renamed = new Rename("A B", "n").bind(schema).schema();
        Schema cast = new Cast("n", "bigint").bind(renamed).schema();

        assertThat(Schemas.describe(cast)).isEqualTo("n long not null, c string");
        assertThat(cast.findField("n").doc()).isEqualTo("the doc");
    }

    @Test
    void stepsThatDoNotFitAreRefusedAtBind() {
        assertThatThrownBy(() -> people.select("*, id")).hasMessageContaining("two columns would be named 'id'");
        assertThatThrownBy(() -> people.select("id + 1")).hasMessageContaining("needs a name");
        assertThatThrownBy(() -> people.select("id,")).hasMessageContaining("missing");
        assertThatThrownBy(people::select).hasMessageContaining("at least one");
        assertThatThrownBy(() -> people.apply(new Rename("id", "name"))).hasMessageContaining("two columns");
        assertThatThrownBy(() -> people.apply(new Rename("x", "y"))).hasMessageContaining("[id, name]");
        assertThatThrownBy(() -> people.apply(new Cast("id", "wat"))).hasMessageContaining("wat");
        assertThatThrownBy(() -> people.apply(new Filter("id")))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessage("Cannot use \"id\": a condition must be a boolean, and column 'id' (long) is not");
    }

    @Test
    void stepsSerializeAndPrintTheirPlanLines() throws Exception {
        List<Transform> steps = List.of(
                new Filter("id > 0"), new Select(List.of("a", "b AS c")), new Rename("a", "b"), new Cast("a", "int"));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(steps);
        }

        assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
                .hasToString("[filter id > 0, select a, b AS c, rename a to b, cast a to int]");
    }

    private static Table nested() {
        Schema schema = Schemas.parse("s struct<t:struct<n:int not null> not null, tags:list<string>>");
        StructColumn outer = (StructColumn) Column.of(schema.findType("s"));
        StructColumn inner = (StructColumn) outer.fields().get(0);
        JavaValues.append(inner.fields().get(0), 7);
        inner.endRow();
        JavaValues.append(outer.fields().get(1), Arrays.asList("1", null));
        outer.endRow();
        outer.appendNull();
        return Table.of(schema, List.of(outer));
    }
}
