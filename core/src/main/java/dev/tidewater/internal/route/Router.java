package dev.tidewater.internal.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.internal.transform.Picker;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Envelopes;
import dev.tidewater.value.Names;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Groups the rows of batches of one schema by their tables. It touches no table. */
final class Router {
    // Keys that differ only in case name one table, so there may be far more keys than tables.
    private static final int MOST_REMEMBERED_KEYS = 20_000;

    private final Routing routing;
    private final @Nullable Function<Batch, Column> keys;
    private final Map<ByteBuffer, Group> byKey = new HashMap<>();
    private final Map<String, Group> byTable = new HashMap<>();
    private final List<Group> touched = new ArrayList<>();
    private boolean splitsRecords;

    /** The rows of the last batch that go to one table. */
    static final class Group {
        private final String table;
        private int[] rows = new int[16];
        private int size;

        private Group(String table) {
            this.table = table;
        }

        String table() {
            return table;
        }

        Batch of(Batch batch, Picker picker) {
            picker.clear();
            for (int i = 0; i < size; i++) {
                picker.pick(rows[i]);
            }
            return picker.from(batch);
        }
    }

    Router(Routing routing, Schema input) {
        this.routing = routing;
        // A field that no record of a lane has had is no column there.
        boolean isMissing = routing.evolves()
                && routing.rule() instanceof Rule.Field rule
                && Names.indexOf(input.columns(), rule.field()) == Names.ABSENT;
        keys = routing.rule() instanceof Rule.ByValue rule && !isMissing ? rule.keys(input) : null;
    }

    /**
     * The groups, which are valid until the next call.
     *
     * @throws BadRecordException for all the rows that have no table
     */
    List<Group> group(Batch batch, @Nullable Envelopes envelopes) {
        touched.forEach(group -> group.size = 0);
        touched.clear();
        splitsRecords = false;
        if (byKey.size() > MOST_REMEMBERED_KEYS) {
            byKey.clear();
            byTable.clear();
        }
        BytesColumn values = keys == null ? null : (BytesColumn) keys.apply(batch);
        String topic = routing.rule() instanceof Rule.ByTopic ? topicOf(batch, envelopes) : null;
        List<BadRecordException> bad = new ArrayList<>();
        long[] offsets = batch.offsets().values();
        Group last = null;
        for (int row = 0; row < batch.size(); row++) {
            try {
                Group group = values != null ? groupOf(values, row) : last != null ? last : groupOf(topic);
                splitsRecords |= last != null && group != last && offsets[row] == offsets[row - 1];
                add(group, row);
                last = group;
            } catch (BadRecordException e) {
                bad.add(batch.badRecord(row, e.reason()));
            }
        }
        BadRecordException.throwIfAny(bad);
        return touched;
    }

    /** Whether the last batch had a record whose rows go to several tables. */
    boolean splitsRecords() {
        return splitsRecords;
    }

    private void add(Group group, int row) {
        if (group.size == 0) {
            touched.add(group);
        } else if (group.size == group.rows.length) {
            group.rows = Arrays.copyOf(group.rows, 2 * group.size);
        }
        group.rows[group.size++] = row;
    }

    private Group groupOf(BytesColumn values, int row) {
        if (values.isNull(row)) {
            return groupOf(null);
        }
        int start = values.start(row);
        Group group = byKey.get(ByteBuffer.wrap(values.bytes(), start, values.end(row) - start));
        if (group == null) {
            byte[] key = Arrays.copyOfRange(values.bytes(), start, values.end(row));
            group = groupOf(new String(key, UTF_8));
            byKey.put(ByteBuffer.wrap(key), group);
        }
        return group;
    }

    private Group groupOf(@Nullable String key) {
        String table = routing.rule().table(key);
        if (table.equalsIgnoreCase(routing.anchorName())) {
            throw new BadRecordException("its table would be " + table + ", which holds the routes' position");
        }
        return byTable.computeIfAbsent(table, Group::new);
    }

    // A batch is of one topic.
    private static String topicOf(Batch batch, @Nullable Envelopes envelopes) {
        return Optional.ofNullable(envelopes)
                .flatMap(all -> all.at(batch.offsets().get(0)))
                .map(Envelope::topic)
                .orElseThrow(() -> new PipelineException("rows are routed by topic, and those of " + batch.split()
                        + " come from no topic. Use Routes.byField or Routes.byExpression."));
    }
}
