package dev.tidewater.iceberg;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.TableRef;
import dev.tidewater.TableSource;
import dev.tidewater.iceberg.internal.catalog.IcebergVersion;
import dev.tidewater.iceberg.internal.commit.IcebergCommitter;
import dev.tidewater.iceberg.internal.commit.NewTable;
import dev.tidewater.iceberg.internal.commit.TableLease;
import dev.tidewater.iceberg.internal.commit.TableSettings;
import dev.tidewater.iceberg.internal.commit.WriteMode;
import dev.tidewater.iceberg.internal.commit.WriteMode.Replaces;
import dev.tidewater.iceberg.internal.maintenance.MaintainedCommitter;
import dev.tidewater.iceberg.internal.maintenance.MaintenanceProperties;
import dev.tidewater.iceberg.internal.read.IcebergSource;
import dev.tidewater.spi.LeaseStore;
import dev.tidewater.spi.PushDownSource;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.Upsert;
import dev.tidewater.spi.Workers;
import dev.tidewater.value.Schemas;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;

/** A table of an {@link IcebergCatalog}, of format version 2 or 3. Each commit is one snapshot. */
public final class IcebergTable implements TableRef, PushDownSource {
    private static final long serialVersionUID = 1L;

    private final TableSettings settings;
    private final IcebergSource source;

    IcebergTable(TableSettings settings) {
        this.settings = settings;
        IcebergSource main = new IcebergSource(settings.catalog(), settings.name());
        this.source =
                settings.mode().isMain() ? main : main.atBranch(settings.mode().branch());
    }

    /**
     * {@inheritDoc}
     *
     * <p>A field is a column, or one of {@code year(c)}, {@code month(c)}, {@code day(c)}, {@code hour(c)},
     * {@code bucket(n, c)}, {@code truncate(n, c)}, {@code identity(c)} and {@code void(c)}. Dots reach into structs.
     */
    @Override
    public IcebergTable partitionedBy(String... fields) {
        return new IcebergTable(settings.partitionedBy(List.of(fields)));
    }

    @Override
    public IcebergTable property(String key, String value) {
        return new IcebergTable(settings.property(key, value));
    }

    @Override
    public IcebergTable overwrite() {
        return in(settings.mode().replacing(Replaces.ALL_ROWS, null));
    }

    @Override
    public IcebergTable overwriteWhere(String condition) {
        return in(settings.mode().replacing(Replaces.MATCHING_ROWS, Objects.requireNonNull(condition, "condition")));
    }

    @Override
    public IcebergTable replacePartitions() {
        return in(settings.mode().replacing(Replaces.PARTITIONS, null));
    }

    @Override
    public IcebergTable upsert(String... keys) {
        return in(settings.mode().upserting(Upsert.by(keys)));
    }

    @Override
    public IcebergTable orderedBy(String column) {
        return in(settings.mode().upserting(requireUpsert("orderedBy").orderedBy(column)));
    }

    @Override
    public IcebergTable softDeletes(String column) {
        return in(settings.mode().upserting(requireUpsert("softDeletes").withSoftDeletes(column)));
    }

    @Override
    public IcebergTable allowIncompleteRows() {
        return in(settings.mode().upserting(requireUpsert("allowIncompleteRows").withIncompleteRows()));
    }

    @Override
    public Optional<Upsert> upserting() {
        return Optional.ofNullable(settings.mode().upsert());
    }

    @Override
    public IcebergTable evolving() {
        return in(settings.mode().evolving());
    }

    @Override
    public IcebergTable allowEmpty() {
        return in(settings.mode().allowingEmpty());
    }

    @Override
    public IcebergTable branch(String name) {
        if (name.isBlank()) {
            throw new PipelineException("A branch of table " + settings + " needs a name");
        }
        return in(settings.mode().toBranch(name));
    }

    @Override
    public void create(String columns) {
        if (!createIfMissing(columns)) {
            throw new PipelineException("Table " + settings + " already exists");
        }
    }

    @Override
    public boolean createIfMissing(String columns) {
        return NewTable.createIfMissing(settings, Schemas.parse(columns));
    }

    @Override
    public boolean isOverwrite() {
        return settings.mode().isOverwrite();
    }

    @Override
    public boolean allowsEmptyOverwrite() {
        return settings.mode().allowsEmpty();
    }

    /** Chooses how to go on if a rollback and snapshot expiry together have erased the pipeline's position. */
    public IcebergTable onLostPosition(LostPosition choice) {
        return new IcebergTable(settings.onLostPosition(choice));
    }

    /**
     * Says whether the pipeline compacts the table and expires its snapshots as it runs, whatever the table's property
     * {@code tidewater.maintenance.enabled} says. A table that Tidewater creates has it set to true, unless this says
     * otherwise.
     */
    public IcebergTable maintained(boolean enabled) {
        return property(MaintenanceProperties.ENABLED, Boolean.toString(enabled));
    }

    /** Compaction, snapshot expiry and the rest, to be run now. Compaction works on this reference's branch. */
    public Maintenance maintenance() {
        return new Maintenance(settings, Workers.HERE);
    }

    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        IcebergVersion.check();
        return new MaintainedCommitter(settings, IcebergCommitter.open(settings, pipeline, input));
    }

    @Override
    public SinkCommitter openPositions(String pipeline) {
        IcebergVersion.check();
        return IcebergCommitter.openPositions(settings, pipeline);
    }

    @Override
    public LeaseStore openLease(String pipeline) {
        return new TableLease(settings, pipeline);
    }

    @Override
    public TableSource atSnapshot(long snapshotId) {
        return source.atSnapshot(snapshotId);
    }

    @Override
    public TableSource asOf(Instant time) {
        return source.asOf(time);
    }

    @Override
    public TableSource atTag(String tag) {
        return source.atTag(tag);
    }

    @Override
    public TableSource atBranch(String branch) {
        return source.atBranch(branch);
    }

    @Override
    public TableSource stream() {
        return source.stream();
    }

    @Override
    public TableSource streamFromNow() {
        return source.streamFromNow();
    }

    @Override
    public TableSource streamAfter(long snapshotId) {
        return source.streamAfter(snapshotId);
    }

    @Override
    public TableSource skipDeletesAndOverwrites() {
        return source.skipDeletesAndOverwrites();
    }

    @Override
    public TableSource changes() {
        return source.changes();
    }

    @Override
    public Source metadata(String name) {
        return source.metadata(name);
    }

    @Override
    public Schema schema() {
        return source.schema();
    }

    @Override
    public Source pushDown(Set<String> columns, Expression filter) {
        return source.pushDown(columns, filter);
    }

    @Override
    public SplitEnumerator openEnumerator() {
        return source.openEnumerator();
    }

    @Override
    public SplitReader openReader() {
        return source.openReader();
    }

    @Override
    public SourcePosition compact(SourcePosition position) {
        return source.compact(position);
    }

    @Override
    public String toString() {
        List<String> fields = settings.partitioning();
        String partitions = fields.isEmpty() ? "" : " partitioned by " + String.join(", ", fields);
        return "Iceberg table " + settings + partitions + settings.mode();
    }

    private Upsert requireUpsert(String option) {
        return upserting()
                .orElseThrow(() -> new PipelineException(option + " is for an upsert. Call upsert(keys) before it."));
    }

    private IcebergTable in(WriteMode mode) {
        return new IcebergTable(settings.in(mode));
    }
}
