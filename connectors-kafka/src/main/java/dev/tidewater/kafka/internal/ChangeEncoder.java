package dev.tidewater.kafka.internal;

import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Changes;
import dev.tidewater.spi.ColumnPicker;
import dev.tidewater.spi.Encoder;
import dev.tidewater.spi.Header;
import dev.tidewater.spi.Upsert;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Encodes changes for a topic that keeps the last message of each key: a row as its columns, a delete as no value. */
final class ChangeEncoder implements Encoder {
    private final Changes changes;
    private final Selection stored;
    private final Encoder rows;
    private final List<Column> keptColumns;
    private final LongColumn keptOffsets = new LongColumn();
    private final BytesColumn values = (BytesColumn) Column.of(Types.BinaryType.get());
    private int[] kept = {};

    ChangeEncoder(Format format, Schema input) {
        changes = new Changes(input);
        stored = Selection.of(
                input,
                IntStream.range(0, input.columns().size())
                        .filter(i -> !Changes.isReserved(input.columns().get(i).name())));
        rows = format.encoder(stored.schema());
        keptColumns = Columns.of(stored.schema().asStruct());
    }

    /** The columns that an upsert names, or else the input's own key, which may have none. */
    static List<String> keyColumns(List<String> named, Schema input) {
        return new Upsert(named, null, null).keysOf(input);
    }

    /** The one column that is the key as it stands. */
    static String onlyKeyColumn(List<String> keys) {
        if (keys.size() != 1) {
            throw new PipelineException(
                    keys.isEmpty()
                            ? "upsert() names no key, and the source has none of its own. Name it: upsert(\"id\")."
                            : "The key has the columns " + keys + ", so it needs a format. Add one, such as"
                                    + " .keyFrom(Json.allColumns()), which is given only those columns.");
        }
        return keys.get(0);
    }

    /** An encoder that sees only the key's columns, so that every change of a key has the same bytes. */
    static Encoder ofKey(Format format, List<String> keys, Schema input) {
        Selection key =
                Selection.of(input, keys.stream().mapToInt(name -> ColumnPicker.indexOf(input, name, "The upsert")));
        Encoder encoder = format.encoder(key.schema());
        return new Encoder() {
            @Override
            public Schema schema() {
                return encoder.schema();
            }

            @Override
            public BytesColumn encode(Batch batch) {
                return encoder.encode(key.from(batch));
            }

            @Override
            public List<Header> headers() {
                return encoder.headers();
            }
        };
    }

    @Override
    public Schema schema() {
        return rows.schema();
    }

    @Override
    public BytesColumn encode(Batch batch) {
        int count = findRows(batch);
        Batch all = stored.from(batch);
        if (count == batch.size()) {
            return rows.encode(all);
        }
        // A delete may hold nulls that the format would refuse, so the format never sees one.
        Columns.truncate(keptColumns, 0);
        Columns.appendRows(keptColumns, all.columns(), kept, 0, count);
        keptOffsets.clear();
        keptOffsets.appendRows(batch.offsets(), kept, 0, count);
        BytesColumn encoded =
                count == 0 ? values : rows.encode(new Batch(stored.schema(), keptColumns, batch.split(), keptOffsets));
        values.clear();
        int next = 0;
        for (int row = 0; row < batch.size(); row++) {
            boolean isKept = next < count && kept[next] == row;
            if (isKept && !encoded.isNull(next)) {
                values.append(encoded.bytes(), encoded.start(next), encoded.end(next) - encoded.start(next));
            } else {
                values.appendNull();
            }
            next += isKept ? 1 : 0;
        }
        return values;
    }

    @Override
    public List<Header> headers() {
        return rows.headers();
    }

    /** Notes the rows that are not deletes, and returns their number. */
    private int findRows(Batch batch) {
        if (kept.length < batch.size()) {
            kept = new int[batch.size()];
        }
        int count = 0;
        for (int row = 0; row < batch.size(); row++) {
            Changes.Kind kind = changes.kind(batch, row);
            if (kind == Changes.Kind.TRUNCATE) {
                throw batch.badRecord(row, "it is a truncate, for which a topic has no message");
            }
            if (kind != Changes.Kind.DELETE) {
                List<String> unchanged = changes.unchanged(batch, row);
                if (!unchanged.isEmpty()) {
                    throw batch.badRecord(
                            row, "it lacks the values of " + unchanged + ", and a message is a whole row");
                }
                kept[count++] = row;
            }
        }
        return count;
    }

    private record Selection(Schema schema, List<Integer> indexes) {
        static Selection of(Schema input, IntStream chosen) {
            List<Integer> indexes = chosen.boxed().toList();
            return new Selection(
                    new Schema(indexes.stream().map(input.columns()::get).toList()), indexes);
        }

        Batch from(Batch batch) {
            return batch.with(schema, indexes.stream().map(batch.columns()::get).toList());
        }
    }
}
