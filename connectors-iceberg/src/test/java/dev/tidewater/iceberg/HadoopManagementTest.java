package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class HadoopManagementTest extends ManagementContract {
    @Override
    IcebergCatalog catalog() {
        return IcebergCatalog.of("lake", Map.of("type", "hadoop", "warehouse", directory.toString()));
    }

    @Test
    void filesAreDeletedOnlyByAPurgeOfTheirOwnTable() {
        start().commit(1);

        assertThatThrownBy(() -> catalog().dropTable(name)).hasMessageContaining("use purgeTableIfExists");
        assertThat(catalog().purgeTableIfExists("db")).isFalse();
        assertThat(ids()).containsExactly(1L);

        assertThat(catalog().purgeTableIfExists(name)).isTrue();
        assertThat(Rows.filesUnder(directory, ".parquet")).isEmpty();
    }
}
