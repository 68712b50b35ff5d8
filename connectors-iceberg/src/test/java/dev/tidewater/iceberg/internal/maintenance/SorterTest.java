package dev.tidewater.iceberg.internal.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import dev.tidewater.iceberg.internal.commit.TableSettings;
import dev.tidewater.iceberg.internal.read.WholeFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SorterTest {
    private static final int ROWS = 20_000;
    private static final int BATCH_ROWS = 500;

    @Test
    void rowsThatDoNotFitInMemoryComeOutSortedWithTheirOrigins(@TempDir Path directory) {
        IcebergCatalog.local(directory).table("db.t").create("key long, text string");
        TableSettings settings = TableSettings.of(CatalogSettings.local(directory), List.of("db", "t"));
        List<Long> keys = new Random(1).longs(ROWS, 0, 5_000).boxed().toList();
        List<Long> sorted = new ArrayList<>();
        BitSet seen = new BitSet();

        OpenTable.with(settings, "sort", table -> {
            table.loaded().replaceSortOrder().asc("key").commit();
            Layout layout = Layout.of(table.metadata(), table.loaded().locationProvider());
            // Every batch becomes a run, and those are too many for one merge.
            try (WholeFiles.Reader reader = new WholeFiles(
                                    table.loaded(), settings.catalog(), settings.name(), List.of())
                            .open(layout.schema());
                    Sorter sorter = new Sorter(layout, reader, 1)) {
                for (int from = 0; from < ROWS; from += BATCH_ROWS) {
                    List<Column> columns = Columns.of(layout.schema().asStruct());
                    LongColumn origins = new LongColumn();
                    for (int row = from; row < from + BATCH_ROWS; row++) {
                        JavaValues.append(columns.get(0), keys.get(row));
                        JavaValues.append(columns.get(1), "row " + row);
                        origins.append(row);
                    }
                    sorter.add(columns, origins);
                }
                sorter.drainTo((columns, origins) -> {
                    for (int row = 0; row < origins.size(); row++) {
                        sorted.add((Long) JavaValues.get(columns.get(0), row));
                        seen.set((int) origins.get(row));
                        assertThat(JavaValues.get(columns.get(1), row)).isEqualTo("row " + origins.get(row));
                    }
                });
            }
            return true;
        });

        assertThat(sorted).isEqualTo(keys.stream().sorted().toList());
        assertThat(seen.cardinality()).isEqualTo(ROWS);
    }
}
