package dev.tidewater.internal.transform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.BadRecordException;
import dev.tidewater.Row;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.Stage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MapRowsTest {
    private static final String SCHEMA = "id long, name string, size int";
    private static final Table INPUT = Table.of(SCHEMA, "1|a|10", "2|null|20", "3|c|null", "4|d|40", "5|e|50");

    @Test
    void columnsThatNoRowSetsAreLentNotCopied() {
        Table output = INPUT.apply(MapRows.ofRows(SCHEMA, row -> row.with("size", 0), false));

        assertThat(output).hasToString("1|a|0,2|null|0,3|c|0,4|d|0,5|e|0");
        assertThat(output.batch().columns().get(1))
                .isSameAs(INPUT.batch().columns().get(1));
    }

    @Test
    void passedEditedNewAndRepeatedRowsKeepTheirOrder() {
        Table output = INPUT.apply(MapRows.ofRows(
                SCHEMA,
                row -> switch (row.asInt("id")) {
                    case 1 -> List.of(row, row);
                    case 2 -> List.of();
                    case 3 -> List.of(row.with("name", "x"), row);
                    case 4 -> List.of(Row.of("id", 9).with("name", null).with("size", 9));
                    default -> List.of(row);
                },
                true));

        assertThat(output).hasToString("1|a|10,1|a|10,3|x|null,3|c|null,9|null|9,5|e|50");
    }

    @Test
    void aPassedNullInARequiredColumnRefusesOnlyItsRow() {
        Stage stage = MapRows.ofRows("id long, name string not null, size long", row -> row.with("id", 0), false)
                .bind(INPUT.batch().schema());
        List<BadRecordException> refused = new ArrayList<>();

        for (int batch = 1; batch <= 2; batch++) {
            Batch output = stage.apply(INPUT.batch(), earlier -> {}, refused::add);
            assertThat(new Table(output)).hasToString("0|a|10,0|c|null,0|d|40,0|e|50");
            assertThat(refused).hasSize(batch).allMatch(error -> error.reason().contains("'name' cannot be null"));
        }
    }

    @Test
    void instantsOnBothSidesOfTheEpochKeepTheirFractions() {
        List<Instant> seen = new ArrayList<>();
        Table input = Table.of("at timestamptz", "1969-12-31T23:59:58.250001Z", "2024-03-09T14:25:36.120Z");

        Table output = input.apply(MapRows.ofRows(
                "at timestamptz",
                row -> {
                    seen.add(row.asInstant("at"));
                    return row.with("at", row.asInstant("at"));
                },
                false));

        assertThat(seen).hasToString("[1969-12-31T23:59:58.250001Z, 2024-03-09T14:25:36.120Z]");
        assertThat(output).hasToString(input.toString());
    }
}
