package dev.tidewater.iceberg;

import dev.tidewater.TableRef;
import dev.tidewater.iceberg.internal.catalog.IcebergVersion;
import dev.tidewater.iceberg.internal.commit.IcebergCommitter;
import dev.tidewater.iceberg.internal.commit.TableSettings;
import dev.tidewater.spi.SinkCommitter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;

/** A table of an {@link IcebergCatalog}, of format version 2 or 3. Each commit is one snapshot of its main branch. */
public final class IcebergTable implements TableRef {
    private static final long serialVersionUID = 1L;

    private final TableSettings settings;

    IcebergTable(TableSettings settings) {
        this.settings = settings;
    }

    /**
     * {@inheritDoc}
     *
     * <p>A field is a column, or one of {@code year(c)}, {@code month(c)}, {@code day(c)}, {@code hour(c)},
     * {@code bucket(n, c)}, {@code truncate(n, c)}, {@code identity(c)} and {@code void(c)}. Dots reach into structs.
     */
    @Override
    public IcebergTable partitionedBy(String... fields) {
        return with(List.of(fields), settings.properties(), settings.lostPosition());
    }

    @Override
    public IcebergTable property(String key, String value) {
        Map<String, String> properties = new HashMap<>(settings.properties());
        properties.put(key, value);
        return with(settings.partitioning(), Map.copyOf(properties), settings.lostPosition());
    }

    /** Chooses how to go on if a rollback and snapshot expiry together have erased the pipeline's position. */
    public IcebergTable onLostPosition(LostPosition choice) {
        return with(settings.partitioning(), settings.properties(), choice);
    }

    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        IcebergVersion.check();
        return IcebergCommitter.open(settings, pipeline, input);
    }

    @Override
    public String toString() {
        List<String> fields = settings.partitioning();
        return "Iceberg table " + settings + (fields.isEmpty() ? "" : " partitioned by " + String.join(", ", fields));
    }

    private IcebergTable with(List<String> partitioning, Map<String, String> properties, LostPosition lostPosition) {
        return new IcebergTable(
                new TableSettings(settings.catalog(), settings.name(), partitioning, properties, lostPosition));
    }
}
