package dev.tidewater.iceberg;

import java.util.Map;

class HadoopCommitTest extends CommitContract {
    @Override
    IcebergCatalog catalog() {
        return IcebergCatalog.of("lake", Map.of("type", "hadoop", "warehouse", directory.toString()));
    }
}
