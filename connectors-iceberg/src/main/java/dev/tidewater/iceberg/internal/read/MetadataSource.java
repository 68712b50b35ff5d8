package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.iceberg.internal.commit.SameThreadExecutor;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataTask;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** One of a table's metadata tables, as of one version of the table's metadata. */
final class MetadataSource implements Source {
    private static final long serialVersionUID = 1L;
    private static final String METADATA_FILE = "metadata";
    private static final long END = 1L << 40;
    private static final Set<MetadataTableType> OF_ONE_SNAPSHOT = Set.of(
            MetadataTableType.ENTRIES,
            MetadataTableType.FILES,
            MetadataTableType.DATA_FILES,
            MetadataTableType.DELETE_FILES,
            MetadataTableType.MANIFESTS,
            MetadataTableType.PARTITIONS);

    private final TableName name;
    private final Version version;
    private final MetadataTableType type;
    private @Nullable Shape shape;

    MetadataSource(TableName name, Version version, String table) {
        this.name = name;
        this.version = version;
        List<MetadataTableType> readable = Stream.of(MetadataTableType.values())
                .filter(known -> known != MetadataTableType.POSITION_DELETES)
                .toList();
        type = readable.stream()
                .filter(known -> known.name().equalsIgnoreCase(table))
                .findAny()
                .orElseThrow(() -> new PipelineException("'" + table + "' is not among the metadata tables that can"
                        + " be read: " + readable.toString().toLowerCase(Locale.ROOT)));
        if (!version.equals(Version.Branch.MAIN) && !OF_ONE_SNAPSHOT.contains(type)) {
            throw new PipelineException(
                    "The metadata table " + kind() + " covers all snapshots, so it cannot be read " + version);
        }
    }

    @Override
    public Schema schema() {
        return shape().schema();
    }

    @Override
    public SplitEnumerator openEnumerator() {
        shape().requireSupportedTypes(name);
        return new Enumerator();
    }

    @Override
    public SplitReader openReader() {
        return new TableReader(name, schema());
    }

    @Override
    public String toString() {
        return "the " + kind() + " of Iceberg table " + name
                + (version.equals(Version.Branch.MAIN) ? "" : " " + version);
    }

    private String kind() {
        return type.name().toLowerCase(Locale.ROOT);
    }

    private synchronized Shape shape() {
        if (shape == null) {
            shape = Shape.lookUp(name, table -> metadataTable(table).schema());
        }
        return shape;
    }

    private Table metadataTable(Table table) {
        return MetadataTableUtils.createMetadataTableInstance(table, type);
    }

    private final class Enumerator implements SplitEnumerator {
        private final TableLoader loader = new TableLoader(name);

        @Override
        public Discovery discover(Optional<SourcePosition> stored) {
            return loader.withTable(shape(), table -> {
                String identity = shape().tableUuid() + "#" + kind();
                stored.ifPresent(position -> Progress.requireSameTable(position, identity, MetadataSource.this));
                String current =
                        ((HasTableOperations) table).operations().current().metadataFileLocation();
                String pinned = stored.map(position -> position.identity().get(METADATA_FILE))
                        .orElse(current);
                Map<String, Long> offsets = stored.map(SourcePosition::offsets).orElse(Map.of());
                String id = kind() + "/" + END;

                List<TableSplit> splits = new ArrayList<>();
                if (offsets.getOrDefault(id, 0L) < END) {
                    splits.add(new MetadataSplit(id, tasks(pinned.equals(current) ? table : at(pinned, table))));
                } else if (!pinned.equals(current)) {
                    splits.add(new TableSplit.Refusal(
                            "changes/1",
                            "The pipeline has already read " + MetadataSource.this + ", and the table has changed"
                                    + " since. A metadata table does not say which of its rows are new."
                                    + Progress.HOW_TO_RESET));
                }
                return TableSplit.discovery(
                        Map.of(Progress.TABLE, identity, METADATA_FILE, pinned),
                        splits,
                        split -> offsets.getOrDefault(split, 0L),
                        true);
            });
        }

        @Override
        public void close() {
            loader.close();
        }

        private Table at(String metadataFile, Table table) {
            return new BaseTable(new StaticTableOperations(metadataFile, table.io()), table.name());
        }

        private List<DataTask> tasks(Table table) {
            Table metadata = metadataTable(table);
            if (!metadata.schema().asStruct().equals(schema().asStruct())) {
                throw new PipelineException("The columns of " + MetadataSource.this + " have changed since they were"
                        + " looked up. Build the pipeline again, from catalog.table(...) on.");
            }
            // One thread, so that rows come in the same order every time.
            TableScan scan = metadata.newScan().planWith(new SameThreadExecutor());
            Snapshot snapshot = version.equals(Version.Branch.MAIN) ? null : version.in(table, name);
            try (CloseableIterable<FileScanTask> planned =
                    (snapshot == null ? scan : scan.useSnapshot(snapshot.snapshotId())).planFiles()) {
                List<DataTask> tasks = new ArrayList<>();
                planned.forEach(task -> tasks.add(task.asDataTask()));
                tasks.sort(Comparator.comparing(task -> task.file().location()));
                return tasks;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
