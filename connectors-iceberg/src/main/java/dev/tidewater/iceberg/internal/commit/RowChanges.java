package dev.tidewater.iceberg.internal.commit;

import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.BaseRowDelta;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;

/** Iceberg's row delta, made to take whole manifests, and to tell its snapshot's id beforehand. */
final class RowChanges extends BaseRowDelta {
    private boolean addsManifests;
    private long bytesInManifests;
    private Runnable firstCheck = () -> {};

    RowChanges(BaseTable table) {
        super(table.name(), table.operations());
        reportWith(table.reporter());
    }

    void addManifest(ManifestFile manifest) {
        addsManifests = true;
        add(manifest);
    }

    /** The same in every attempt. */
    long futureSnapshotId() {
        return snapshotId();
    }

    /** Runs a check in each attempt, ahead of Iceberg's own, which take a rollback for a wrong argument. */
    void beforeValidation(Runnable check) {
        firstCheck = check;
    }

    @Override
    protected void validate(TableMetadata base, Snapshot parent) {
        firstCheck.run();
        super.validate(base, parent);
    }

    /** Iceberg counts the bytes of the delete files itself, and refuses a second total beside its own. */
    @Override
    public RowDelta set(String property, String value) {
        if (property.equals(SnapshotSummary.ADDED_FILE_SIZE_PROP)) {
            bytesInManifests = Long.parseLong(value);
            return this;
        }
        return super.set(property, value);
    }

    @Override
    protected Map<String, String> summary() {
        Map<String, String> summary = new HashMap<>(super.summary());
        if (bytesInManifests > 0) {
            long counted = Long.parseLong(summary.getOrDefault(SnapshotSummary.ADDED_FILE_SIZE_PROP, "0"));
            summary.put(SnapshotSummary.ADDED_FILE_SIZE_PROP, Long.toString(counted + bytesInManifests));
        }
        return summary;
    }

    @Override
    protected String operation() {
        if (!addsDeleteFiles() && !deletesDataFiles()) {
            return DataOperations.APPEND;
        }
        return addsManifests || addsDataFiles() ? DataOperations.OVERWRITE : DataOperations.DELETE;
    }
}
