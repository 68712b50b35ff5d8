package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Source;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.testkit.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random upserts, deletes and compactions, read with restarts at random offsets: each delete names the very row that the
 * replay holds, no insert meets one, and the replay ends equal to the table. {@code -Dtidewater.changes.seeds=N} runs
 * more seeds.
 */
class ChangesPropertiesTest {
    private static final int STEPS = 14;
    private static final int KEYS = 20;

    private final Map<Long, List<Object>> replay = new TreeMap<>();
    private SourcePosition position;
    private Random random;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("tidewater.changes.seeds", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theReplayedChangesEqualTheTable(int seed, @TempDir Path directory) throws IOException {
        random = new Random(seed * 104_729L);
        try (SourceTable orders = Orders.create(IcebergCatalog.local(directory), "orders", 2 + (seed & 1));
                Run run = new Run(orders.source().upsert("id"), "events", Orders.CHANGES)) {
            Source changes = orders.source().changes();
            for (int step = 0; step < STEPS; step++) {
                List<List<Object>> rows = IntStream.range(0, 1 + random.nextInt(25))
                        .mapToObj(i -> change())
                        .toList();
                run.prepare(run.stage(Orders.batch("events-0", step * 100L, rows)), 100)
                        .send();
                interfere(orders, seed >= 2);
                if (random.nextBoolean()) {
                    read(changes, true);
                }
                if (step == STEPS - 1 || random.nextInt(4) == 0) {
                    read(changes, false);
                    assertThat(List.copyOf(replay.values())).isEqualTo(Orders.rows(orders.table));
                    orders.table
                            .expireSnapshots()
                            .expireOlderThan(Long.MAX_VALUE)
                            .commit();
                }
            }
        }
    }

    private List<Object> change() {
        long id = random.nextInt(KEYS);
        return random.nextInt(4) == 0
                ? Orders.delete(id, null)
                : Orders.set(id, "r" + random.nextInt(3), "n" + random.nextInt(1000), 0);
    }

    private void interfere(SourceTable orders, boolean byEquality) throws IOException {
        orders.table.refresh();
        String region = "r" + random.nextInt(3);
        switch (random.nextInt(8)) {
            case 0 -> Orders.compact(orders);
            case 1 -> orders.source().maintenance().compact();
            case 2 -> orders.table.rewriteManifests().clusterBy(file -> 0).commit();
            case 3 ->
                orders.table
                        .newDelete()
                        .deleteFromRowFilter(Expressions.equal("region", region))
                        .commit();
            case 4, 5 -> {
                if (byEquality) {
                    Record key = orders.record((long) random.nextInt(KEYS), region, null, null);
                    orders.table
                            .newRowDelta()
                            .addDeletes(orders.equalityDeletes("id", orders.table.schema(), key))
                            .commit();
                }
            }
            default -> {}
        }
    }

    /** Reads from the position with a new reader, and keeps all rows, or those before a random one. */
    private void read(Source changes, boolean isKilled) {
        Discovery found = SourceTable.discover(changes, position);
        SplitRange range = found.backlog().get(0);
        List<Row> rows = range.length() == 0 ? List.of() : SourceTable.rowsOf(changes, List.of(range));
        assertThat(rows).map(Row::offset).isSorted().doesNotHaveDuplicates();
        int kept = isKilled && !rows.isEmpty() ? 1 + random.nextInt(rows.size()) : rows.size();
        for (Row row : rows.subList(0, kept)) {
            List<Object> values = row.values().subList(0, 4);
            if (row.values().get(4).equals("delete")) {
                assertThat(replay.remove((Long) values.get(0))).isEqualTo(values);
            } else {
                assertThat(replay.put((Long) values.get(0), values)).isNull();
            }
        }
        long next = isKilled && kept > 0 ? rows.get(kept - 1).offset() + 1 : range.to();
        position = new SourcePosition(found.identity(), Map.of(range.split().id(), next));
    }
}
