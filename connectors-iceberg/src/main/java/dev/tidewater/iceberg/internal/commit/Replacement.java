package dev.tidewater.iceberg.internal.commit;

import org.apache.iceberg.BaseOverwriteFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;

/** Iceberg's overwrite, made to take whole manifests as its append does, so that their entries stay off the heap. */
final class Replacement extends BaseOverwriteFiles {
    private boolean addsManifests;

    Replacement(BaseTable table) {
        super(table.name(), table.operations());
        reportWith(table.reporter());
    }

    void addManifest(ManifestFile manifest) {
        addsManifests = true;
        add(manifest);
    }

    @Override
    protected String operation() {
        if (!deletesDataFiles()) {
            return DataOperations.APPEND;
        }
        return addsManifests ? DataOperations.OVERWRITE : super.operation();
    }
}
