package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.SourceTable.flow;
import static dev.tidewater.iceberg.SourceTable.ids;
import static dev.tidewater.iceberg.SourceTable.range;
import static dev.tidewater.iceberg.SourceTable.read;
import static dev.tidewater.iceberg.SourceTable.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Flow;
import dev.tidewater.Lookup;
import dev.tidewater.Pipeline;
import dev.tidewater.spi.TransientException;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PushDownTest {
    @TempDir
    Path directory;

    @Test
    void filesThatCannotMatchAreNeverOpened() throws IOException {
        try (SourceTable words = SourceTable.of(directory, SourceTable.WORDS)) {
            DataFile low = words.words(0, 10);
            words.append(low, words.words(10, 20));
            Files.delete(Path.of(low.location().replaceFirst("^file:", "")));

            assertThat(ids(read(words.flow().filter("id >= 15")))).isEqualTo(range(15, 20));
            assertThat(ids(read(words.flow().select("id AS n").rename("n", "m").filter("m IN (11, 12)"))))
                    .isEqualTo(range(11, 13));
            Lookup high = Lookup.in(words.flow().filter("id >= 15").select("id"));
            Flow first = words.flow().filter("id >= 12").limit(5);
            assertThat(ids(read(first.lookup(high.on("id").inner())))).isEqualTo(range(15, 17));
            assertThatThrownBy(() -> read(words.flow().filter("id + 0 >= 15")))
                    .isNotInstanceOf(TransientException.class)
                    .hasMessageContaining(low.location());
        }
    }

    @Test
    void thePlanShowsWhatIsPushedDownAndTheFilterThatStillRuns() {
        try (SourceTable iris =
                SourceTable.of(directory, Schemas.parse("length double, width double, species string"))) {
            Flow virginica = Pipeline.named("virginica")
                    .read(iris.source())
                    .filter("species = 'Iris-virginica'")
                    .select("length");

            assertThat(virginica.toString().lines())
                    .containsExactly(
                            "Pipeline 'virginica'",
                            "  read Iceberg table local.db.t, only columns [length, species], only files that may hold"
                                    + " species == \"Iris-virginica\"",
                            "  filter species = 'Iris-virginica'",
                            "  select length");
        }
    }

    @Test
    void aPlanPrintsBeforeItsTableExists() {
        Flow early = flow(IcebergCatalog.local(directory).table("db.later")).filter("id > 0");

        assertThat(early.toString()).contains("read Iceberg table local.db.later\n");
        assertThat(directory).isEmptyDirectory();
        assertThatThrownBy(() -> read(early)).hasMessageContaining("Table local.db.later does not exist");
    }

    @Test
    void onlyTheColumnsThatTheLeadingStepsNeedAreRead() {
        try (SourceTable table = SourceTable.of(directory, Schemas.parse("a long, b long, c long, d long"))) {
            table.append(table.record(1L, 2L, 3L, 4L));
            Flow all = table.flow();

            assertReads(all.drop("b", "C"), "a d", 1L, 4L);
            assertReads(all.filter("b > 0").drop("b", "c"), "a b d", 1L, 4L);
            assertReads(all.drop("a").select("*", "b * c AS a"), "b c d", 2L, 3L, 4L, 6L);
            assertReads(all.select("d AS a, B").drop("b"), "b d", 4L);
            assertReads(all.drop("a").rename("b", "a").filter("a = 2").select("c"), "b c", 3L);
            assertReads(all.filter("a = 1").drop("a").select("7 AS seven"), "a b", 7);
            assertReads(all.select("a + 5 AS b").filter("b = 6"), "a", 6L);
            assertReads(all.withColumn("a", "a + b").filter("a = 3").select("a"), "a b c d", 3L);
        }
    }

    @Test
    void aColumnOfATypeThatCannotBeReadCanBeLeftOut() {
        try (SourceTable table = new SourceTable(
                directory, "t", SourceTable.WORDS, PartitionSpec.unpartitioned(), Map.of("format-version", "3"))) {
            table.appendWords(0, 2);
            table.table
                    .updateSchema()
                    .addColumn("extra", Types.VariantType.get())
                    .commit();

            assertThatThrownBy(() -> read(table.flow())).hasMessageContainingAll("'extra'", "variant", "drop(...)");
            assertThat(ids(read(table.flow().filter("id > 0").drop("extra")))).containsExactly(1L);
        }
    }

    @Test
    void anEqualityDeleteAppliesAlthoughItsOtherColumnsDoNotMatchTheFilter() throws IOException {
        try (SourceTable words = SourceTable.of(directory, SourceTable.WORDS)) {
            words.appendWords(0, 3);
            words.table
                    .newRowDelta()
                    .addDeletes(words.equalityDeletes("id", words.table.schema(), words.record(1L, "zebra")))
                    .commit();

            assertThat(ids(read(words.flow().filter("word <= 'w9'")))).containsExactly(0L, 2L);
        }
    }

    @Test
    void aFilterKeepsItsColumnWhenTheTableSwapsNames() {
        try (SourceTable table = SourceTable.of(directory, Schemas.parse("a long, b long"))) {
            Flow flow = flow(table.source().stream()).filter("a = 1");
            flow.schema();
            table.table.updateSchema().renameColumn("a", "c").commit();
            table.table.updateSchema().renameColumn("b", "a").commit();
            table.append(table.record(1L, 2L));
            MemorySink sink = MemorySink.create();

            run(flow, sink);

            assertThat(SourceTable.values(sink)).containsExactly(List.of(1L, 2L));
        }
    }

    private static void assertReads(Flow flow, String columns, Object... row) {
        assertThat(flow.pushedDown().source().schema().columns())
                .map(Types.NestedField::name)
                .containsExactly(columns.split(" "));
        assertThat(read(flow)).containsExactly(List.of(row));
    }
}
