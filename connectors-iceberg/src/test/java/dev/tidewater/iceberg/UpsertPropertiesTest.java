package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.iceberg.internal.upsert.Indexes;
import dev.tidewater.spi.Staged;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random changes, restarts, spills and compactions, after which the table equals a map. A seed's low bits choose the
 * format version, ordering and soft deletes; {@code -Dtidewater.upsert.seeds=N} runs more of them.
 */
class UpsertPropertiesTest extends HookedCatalogTest {
    private static final int COMMITS = 10;
    private static final int KEYS = 25;

    private final Map<Long, List<Object>> model = new TreeMap<>();
    // The ordering values of deletes that left no row.
    private final Map<Long, Long> deletedAt = new HashMap<>();
    private long truncatedAt = Long.MIN_VALUE;
    private boolean ordered;
    private boolean soft;
    private Random random;
    private long offset;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("tidewater.upsert.seeds", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theTableEqualsAMap(int seed) {
        random = new Random(seed * 7919L);
        ordered = (seed & 2) != 0;
        soft = (seed & 4) != 0;
        try (SourceTable orders = Orders.create(catalog(), "orders", 2 + (seed & 1))) {
            IcebergTable sink = orders.source().upsert("id").allowIncompleteRows();
            sink = ordered ? sink.orderedBy("version") : sink;
            sink = soft ? sink.softDeletes("deleted") : sink;
            Run run = start(sink, "events", Orders.CHANGES);
            for (int commit = 0; commit < COMMITS; commit++) {
                Run.Commit next = prepare(run);
                if (random.nextInt(4) == 0) {
                    InterferenceTest.duringTheNextCommit(() -> Orders.compact(orders));
                }
                next.send();
                assertThat(Orders.rows(orders.table)).isEqualTo(List.copyOf(model.values()));
                Orders.assertQuickToRead(orders.table);
                switch (random.nextInt(6)) {
                    case 0 -> {
                        run.close();
                        run = start(sink, "events", Orders.CHANGES);
                    }
                    case 1 -> Orders.compact(orders);
                    case 2 ->
                        orders.table
                                .expireSnapshots()
                                .expireOlderThan(Long.MAX_VALUE)
                                .commit();
                    default -> Indexes.moveToDisk();
                }
            }
        }
    }

    /** As the pieces of a divided backlog come: from several tasks, in any order. */
    private Run.Commit prepare(Run run) {
        long first = offset;
        List<Staged> staged = new ArrayList<>();
        for (int pieces = 1 + random.nextInt(3); pieces > 0; pieces--) {
            List<List<Object>> changes = IntStream.range(0, 1 + random.nextInt(20))
                    .mapToObj(i -> change(offset + random.nextInt(40)))
                    .toList();
            staged.addAll(run.stage(Orders.batch("events-0", offset, changes)));
            offset += changes.size();
        }
        Collections.shuffle(staged, random);
        return run.prepare(staged, offset - first);
    }

    private List<Object> change(long version) {
        long id = random.nextInt(KEYS);
        String region = "r" + random.nextInt(2);
        Long deleteVersion = random.nextInt(3) == 0 ? null : version;
        int dice = random.nextInt(100);
        if (dice < 2) {
            for (long key = 0; key < KEYS; key++) {
                delete(key, model.containsKey(key) || deletedAt.containsKey(key) ? deleteVersion : null);
            }
            truncatedAt = deleteVersion == null ? truncatedAt : Math.max(truncatedAt, version);
            return Orders.truncate(deleteVersion);
        }
        if (dice < 25) {
            delete(id, deleteVersion);
            return Orders.delete(id, deleteVersion);
        }
        boolean keepsNote = dice < 50;
        String note = "n" + random.nextInt(1000);
        if (!isLate(id, version)) {
            Object stored = model.containsKey(id) ? model.get(id).get(2) : null;
            put(id, region, keepsNote ? stored : note, version, false);
        }
        return keepsNote ? Orders.move(id, region, version) : Orders.set(id, region, note, version);
    }

    private void delete(long id, Long version) {
        if (version != null && isLate(id, version)) {
            return;
        }
        List<Object> row = model.remove(id);
        Long latest = ordered && version != null ? version : row == null ? null : (Long) row.get(3);
        if (soft && row != null) {
            put(id, row.get(1), row.get(2), latest, true);
        } else if (latest != null) {
            deletedAt.put(id, latest);
        }
    }

    private boolean isLate(long id, long version) {
        long latest = model.containsKey(id) ? (Long) model.get(id).get(3) : deletedAt.getOrDefault(id, Long.MIN_VALUE);
        return ordered && version < Math.max(latest, truncatedAt);
    }

    private void put(long id, Object region, Object note, long version, boolean deleted) {
        deletedAt.remove(id);
        model.put(id, Arrays.asList(id, region, note, version, deleted).subList(0, soft ? 5 : 4));
    }
}
