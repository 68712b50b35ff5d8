package dev.tidewater.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.parquet.format.FileMetaData;

class RoundTripTest {
    @Property(tries = 150, seed = "1", shrinking = ShrinkingMode.OFF)
    void icebergReadsTheSameRows(@ForAll long seed) throws IOException {
        try (Sample sample = Sample.random(seed, 4)) {
            assertThat(RandomTables.comparable(sample.readWithIceberg(Expressions.alwaysTrue())))
                    .isEqualTo(RandomTables.comparable(sample.rows()));
            assertThat(sample.file().length()).isEqualTo(Files.size(sample.path()));
            assertThat(sample.file().splitOffsets())
                    .isEqualTo(Footers.of(sample).row_groups.stream()
                            .map(group -> group.columns.get(0).meta_data)
                            .map(first -> first.isSetDictionary_page_offset()
                                    ? first.dictionary_page_offset
                                    : first.data_page_offset)
                            .toList());
        }
    }

    @Property(tries = 80, seed = "2", shrinking = ShrinkingMode.OFF)
    void duckDbReadsTheSameRows(@ForAll long seed) throws IOException, SQLException {
        try (Sample sample = Sample.random(seed, 3)) {
            for (int i = 0; i < sample.schema().columns().size(); i++) {
                int position = i;
                Type type = sample.schema().columns().get(i).type();
                String column =
                        '"' + sample.nameInFile(sample.schema().columns().get(i)) + '"';
                assertThat(DuckDb.select(DuckDb.render(column, type, 0), sample.path(), "true"))
                        .as("%s", type)
                        .isEqualTo(sample.rows().stream()
                                .map(row -> DuckDb.text(row.get(position), type))
                                .toList());
            }
        }
    }

    @Property(tries = 120, seed = "3", shrinking = ShrinkingMode.OFF)
    void schemaAndMetricsAreThoseOfIcebergsWriter(@ForAll long seed) throws IOException {
        try (Sample ours = Sample.random(seed, 2);
                Sample theirs = ours.writtenByIceberg()) {
            FileMetaData footer = Footers.of(ours);
            FileMetaData expectedFooter = Footers.of(theirs);
            assertThat(footer.schema).isEqualTo(expectedFooter.schema);
            assertThat(footer.key_value_metadata).isEqualTo(expectedFooter.key_value_metadata);

            Schema schema = ours.schema();
            Metrics actual = ours.file().metrics();
            Metrics expected = theirs.file().metrics();
            assertThat(actual.recordCount()).isEqualTo(expected.recordCount());
            assertThat(actual.columnSizes().keySet())
                    .isEqualTo(expected.columnSizes().keySet());
            assertThat(actual.nanValueCounts()).isEqualTo(expected.nanValueCounts());
            assertThat(actual.valueCounts().keySet())
                    .isEqualTo(expected.valueCounts().keySet());
            Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
            for (int id : expected.valueCounts().keySet()) {
                List<Object> values = ours.valuesOf(id);
                assertThat(actual.valueCounts().get(id)).isEqualTo(values.size());
                assertThat(actual.nullValueCounts().get(id))
                        .isEqualTo(
                                values.stream().filter(value -> value == null).count());
                // Iceberg's counts for a float leave out the rows in which a struct around it is null.
                if (!(parents.containsKey(id) && expected.nanValueCounts().containsKey(id))) {
                    assertThat(actual.valueCounts().get(id))
                            .isEqualTo(expected.valueCounts().get(id));
                    assertThat(actual.nullValueCounts().get(id))
                            .isEqualTo(expected.nullValueCounts().get(id));
                }
                // UUID bounds across a sign are left out, because Iceberg's filters would lose rows by them.
                if (schema.findType(id).typeId() != Type.TypeID.UUID
                        || actual.lowerBounds().containsKey(id)) {
                    assertThat(actual.lowerBounds().get(id))
                            .as("%s", schema.findField(id))
                            .isEqualTo(expected.lowerBounds().get(id));
                    assertThat(actual.upperBounds().get(id))
                            .as("%s", schema.findField(id))
                            .isEqualTo(expected.upperBounds().get(id));
                }
            }
            assertThat(expected.lowerBounds().keySet())
                    .containsAll(actual.lowerBounds().keySet());
            assertThat(expected.upperBounds().keySet())
                    .containsAll(actual.upperBounds().keySet());
        }
    }
}
