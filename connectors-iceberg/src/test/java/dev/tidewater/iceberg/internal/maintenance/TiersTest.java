package dev.tidewater.iceberg.internal.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TiersTest {
    private static final long TARGET_BYTES = 512 << 20;
    private static final int ROW_BYTES = 50;
    private static final int FOOTER_BYTES = 2_000;

    @ParameterizedTest
    @ValueSource(ints = {10, 10_000, 2_000_000})
    void rowsAreRewrittenAFewTimesAndFilesFollowTheData(int mostRowsInACommit) {
        Tiers tiers = new Tiers(Effort.ROUTINE, TARGET_BYTES, Long.MAX_VALUE);
        Random random = new Random(mostRowsInACommit);
        List<FileScanTask> files = new ArrayList<>();
        long written = 0;
        long rewritten = 0;
        for (int commit = 1; commit <= 20_000; commit++) {
            long rows = 1 + random.nextInt(mostRowsInACommit);
            written += rows;
            files.add(file(rows, commit));
            if (commit % 20 == 0) {
                for (List<FileScanTask> group :
                        tiers.groups(files.stream().filter(tiers::concerns).toList(), false)) {
                    long merged = group.stream()
                            .mapToLong(file -> file.file().recordCount())
                            .sum();
                    rewritten += merged;
                    files.removeAll(group);
                    files.add(file(merged, commit));
                }
            }
        }

        assertThat((double) rewritten / written).isBetween(0.9, 4.5);
        assertThat((long) files.size()).isLessThan(2 * written * ROW_BYTES / TARGET_BYTES + 40);
    }

    @Test
    void aLargeFileIsNotCopiedToGainAFewRows() {
        List<FileScanTask> small = List.of(file(10, 2), file(20, 3));
        List<FileScanTask> all = List.of(file(1_000_000, 1), small.get(0), small.get(1));

        assertThat(new Tiers(Effort.ASKED, TARGET_BYTES, Long.MAX_VALUE).groups(all, true))
                .containsExactly(small);
    }

    private static FileScanTask file(long rows, long commit) {
        DataFile file = DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(commit + ".parquet")
                .withRecordCount(rows)
                .withFileSizeInBytes(FOOTER_BYTES + rows * ROW_BYTES)
                .build();
        return new BaseFileScanTask(file, null, "", "", ResidualEvaluator.unpartitioned(Expressions.alwaysTrue()));
    }
}
