package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.TableSource;
import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import dev.tidewater.spi.PushDownSource;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** A table's rows. */
public final class IcebergSource implements TableSource, PushDownSource {
    private static final long serialVersionUID = 1L;

    private final TableName name;
    private final ReadOptions options;
    private @Nullable Shape shape;

    public IcebergSource(CatalogSettings catalog, List<String> name) {
        this(new TableName(catalog, name), ReadOptions.DEFAULT);
    }

    private IcebergSource(TableName name, ReadOptions options) {
        this.name = name;
        this.options = options;
    }

    /** The snapshot that a claimed run reads in full, if it took that for the latest of this table's branch. */
    public static OptionalLong headRead(SourcePosition claimed, String tableUuid, String branch) {
        if (!tableUuid.equals(claimed.identity().get(Progress.TABLE))
                || !branch.equals(claimed.identity().get(Progress.BRANCH))) {
            return OptionalLong.empty();
        }
        return claimed.offsets().keySet().stream()
                .flatMap(split -> Step.of(split).stream())
                .filter(step -> step.from().equals(Step.NOTHING))
                .mapToLong(Step::to)
                .findAny();
    }

    @Override
    public TableSource atSnapshot(long snapshotId) {
        return with(options.at(new Version.Id(snapshotId)));
    }

    @Override
    public TableSource asOf(Instant time) {
        return with(options.at(new Version.Time(time)));
    }

    @Override
    public TableSource atTag(String tag) {
        return with(options.at(new Version.Tag(tag)));
    }

    @Override
    public IcebergSource atBranch(String branch) {
        return with(options.at(new Version.Branch(branch)));
    }

    @Override
    public TableSource stream() {
        return with(options.streaming(ReadOptions.Start.CONTENTS, 0));
    }

    @Override
    public TableSource streamFromNow() {
        return with(options.streaming(ReadOptions.Start.NOW, 0));
    }

    @Override
    public TableSource streamAfter(long snapshotId) {
        return with(options.streaming(ReadOptions.Start.AFTER_SNAPSHOT, snapshotId));
    }

    @Override
    public TableSource skipDeletesAndOverwrites() {
        return with(options.skippingChanges());
    }

    @Override
    public TableSource changes() {
        return with(options.emittingChanges());
    }

    @Override
    public Source metadata(String table) {
        if (options.emitsChanges()) {
            throw new PipelineException("A metadata table has no changes()");
        }
        if (options.isStream()) {
            throw new PipelineException("A metadata table cannot be streamed");
        }
        return new MetadataSource(name, options.version(), table);
    }

    @Override
    public Schema schema() {
        return whole().schema();
    }

    @Override
    public Source pushDown(Set<String> columns, Expression filter) {
        // Offsets count changes, so a filter that left some out would give a stored offset another meaning.
        return options.emitsChanges()
                ? new ChangeScan(name, options, shape(), shape()).select(columns)
                : new Scan(name, options, shape(), shape().select(columns), filter);
    }

    @Override
    public SplitEnumerator openEnumerator() {
        return whole().openEnumerator();
    }

    @Override
    public SplitReader openReader() {
        return whole().openReader();
    }

    @Override
    public SourcePosition compact(SourcePosition position) {
        return Progress.of(position).compacted();
    }

    @Override
    public String toString() {
        return "Iceberg table " + name + options;
    }

    private Source whole() {
        return options.emitsChanges()
                ? new ChangeScan(name, options, shape(), shape())
                : new Scan(name, options, shape(), shape(), Expressions.alwaysTrue());
    }

    private synchronized Shape shape() {
        if (shape == null) {
            shape = Shape.lookUp(name, table -> options.version().schemaIn(table, name));
        }
        return shape;
    }

    private IcebergSource with(ReadOptions changed) {
        return new IcebergSource(name, changed);
    }
}
