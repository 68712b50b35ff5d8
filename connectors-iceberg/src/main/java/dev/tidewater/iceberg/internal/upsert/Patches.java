package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.internal.read.StoredRows;
import dev.tidewater.iceberg.internal.write.Destination;
import dev.tidewater.iceberg.internal.write.Placements;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.spi.SinkWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.apache.iceberg.Schema;

/**
 * Rows that take some values from the row that they replace. They wait until they are many, so that each data file is
 * read once for all of them; and a patch of a waiting patch is folded into it.
 */
final class Patches {
    /** In a {@linkplain LiveFile#place place}, this stands for the patches that are waiting. */
    private static final int WAITING = Integer.MAX_VALUE;

    private static final int STORED = -1;
    private static final long MAX_BYTES =
            Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 32);
    private static final int PATCH_BYTES = 96;
    private static final int BATCH_BYTES = 1 << 20;
    private static final int BATCH_ROWS = 1024;

    private final TableIndex index;
    private final TableView view;
    private final Draft draft;
    private final Destination destination;
    private final Schema schema;
    private final List<Column> values;
    private final List<Patch> waiting = new ArrayList<>();
    private long patchBytes;

    private static final class Patch {
        final byte[] key;
        final long stored;
        // For each column, a row of the values, or STORED.
        final int[] rows;
        boolean isReplaced;
        long ticket;

        Patch(byte[] key, long stored, int[] rows) {
            this.key = key;
            this.stored = stored;
            this.rows = rows;
        }
    }

    Patches(TableIndex index, TableView view, Draft draft) {
        this.index = index;
        this.view = view;
        this.draft = draft;
        this.destination = view.destination().get();
        this.schema = destination.plan().table();
        this.values = Columns.of(schema.asStruct());
    }

    static boolean isWaiting(long place) {
        return LiveFile.idOf(place) == WAITING;
    }

    /** Returns the place of a new row: one of the columns, with the values that it keeps from another place. */
    long add(Slice key, List<Column> columns, int row, BitSet keeps, long previous) {
        Patch earlier = isWaiting(previous) ? waiting.get(LiveFile.positionOf(previous)) : null;
        int[] rows = new int[values.size()];
        int[] source = {row};
        for (int i = 0; i < rows.length; i++) {
            if (keeps.get(i) && previous != Entry.NOWHERE) {
                rows[i] = earlier == null ? STORED : earlier.rows[i];
            } else {
                rows[i] = values.get(i).size();
                values.get(i).appendRows(columns.get(i), source, 0, 1);
            }
        }
        waiting.add(new Patch(key.copy(), earlier == null ? previous : earlier.stored, rows));
        patchBytes += PATCH_BYTES + key.length + (long) Integer.BYTES * rows.length;
        return LiveFile.place(WAITING, waiting.size() - 1);
    }

    void delete(long place) {
        waiting.get(LiveFile.positionOf(place)).isReplaced = true;
    }

    boolean areMany() {
        return patchBytes + Columns.dataBytes(values) >= MAX_BYTES;
    }

    /** Writes the waiting rows to data files, and tells the index where they are. */
    void write() {
        waiting.removeIf(patch -> patch.isReplaced);
        waiting.sort(Comparator.comparingLong(patch -> patch.stored));
        Map<Integer, List<Patch>> byFile = new TreeMap<>();
        for (Patch patch : waiting) {
            byFile.computeIfAbsent(LiveFile.idOf(patch.stored), unused -> new ArrayList<>())
                    .add(patch);
        }
        Placements placements = new Placements();
        try (SinkWriter writer = destination.open(() -> MAX_BYTES, placements)) {
            Output output = new Output(writer, placements);
            byFile.values().forEach(patches -> complete(patches, output));
            output.flush();
            writer.flush().forEach(files -> draft.add((StagedFiles) files, true));
        } catch (BadRecordException e) {
            throw new PipelineException("in a row that keeps stored values, " + e.reason());
        }
        LongUnaryOperator places = draft.places(placements.handOver());
        Entry entry = new Entry();
        for (Patch patch : waiting) {
            Slice key = Slice.of(patch.key);
            index.keys.get(key, entry);
            entry.place = places.applyAsLong(patch.ticket);
            index.keys.put(key, entry);
        }
        waiting.clear();
        patchBytes = 0;
        Columns.truncate(values, 0);
    }

    /** Takes the patches of one file, in the order of its rows. */
    private void complete(List<Patch> patches, Output output) {
        BitSet needed = new BitSet();
        for (Patch patch : patches) {
            for (int i = 0; i < patch.rows.length; i++) {
                if (patch.rows[i] == STORED) {
                    needed.set(i);
                }
            }
        }
        if (needed.isEmpty()) {
            patches.forEach(patch -> output.add(patch, values, 0));
            return;
        }
        int[] indexes = needed.stream().toArray();
        LiveFile file = index.files.holding(patches.get(0).stored);
        StoredRows reader = view.reader()
                .apply(new Schema(
                        needed.stream().mapToObj(schema.columns()::get).toList()));
        List<Column> stored = new ArrayList<>(values);
        int[] next = {0};
        reader.read(file.file, List.of(), LiveFile.positionOf(patches.get(0).stored), (columns, positions) -> {
            for (int i = 0; i < indexes.length; i++) {
                stored.set(indexes[i], columns.get(i));
            }
            for (int row = 0; row < positions.size() && next[0] < patches.size(); row++) {
                if (positions.get(row) == LiveFile.positionOf(patches.get(next[0]).stored)) {
                    output.add(patches.get(next[0]++), stored, row);
                }
            }
            return next[0] < patches.size();
        });
        if (next[0] < patches.size()) {
            throw new PipelineException("the file " + file.file.location() + " has fewer rows than its manifest says");
        }
    }

    /** Gathers completed rows into batches. */
    private final class Output {
        private final SinkWriter writer;
        private final Placements placements;
        private final List<Column> columns = Columns.of(schema.asStruct());
        private final LongColumn offsets = new LongColumn();
        private final List<Patch> patches = new ArrayList<>();
        private final int[] source = {0};

        Output(SinkWriter writer, Placements placements) {
            this.writer = writer;
            this.placements = placements;
        }

        void add(Patch patch, List<Column> stored, int storedRow) {
            for (int i = 0; i < columns.size(); i++) {
                boolean isKept = patch.rows[i] == STORED;
                source[0] = isKept ? storedRow : patch.rows[i];
                columns.get(i).appendRows((isKept ? stored : values).get(i), source, 0, 1);
            }
            offsets.append(0);
            patches.add(patch);
            if (patches.size() == BATCH_ROWS || Columns.dataBytes(columns) >= BATCH_BYTES) {
                flush();
            }
        }

        void flush() {
            if (patches.isEmpty()) {
                return;
            }
            writer.write(new Batch(schema, columns, "stored rows", offsets));
            for (int row = 0; row < patches.size(); row++) {
                patches.get(row).ticket = placements.tickets().get(row);
            }
            patches.clear();
            offsets.clear();
            Columns.truncate(columns, 0);
        }
    }
}
