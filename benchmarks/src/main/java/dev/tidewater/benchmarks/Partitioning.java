package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.data.Shape;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;

/** How a written table is partitioned. */
enum Partitioning {
    NONE(0),
    DAYS(0),
    BUCKETS_30(30),
    BUCKETS_1000(1000);

    private final int buckets;

    Partitioning(int buckets) {
        this.buckets = buckets;
    }

    /** As Tidewater takes it, or empty. */
    String transform() {
        return switch (this) {
            case NONE -> "";
            case DAYS -> "day(" + Shape.TIME_COLUMN + ")";
            default -> "bucket(" + buckets + ", " + Shape.PARTITION_COLUMN + ")";
        };
    }

    PartitionSpec spec(Schema schema) {
        return switch (this) {
            case NONE -> PartitionSpec.unpartitioned();
            case DAYS -> PartitionSpec.builderFor(schema).day(Shape.TIME_COLUMN).build();
            default ->
                PartitionSpec.builderFor(schema)
                        .bucket(Shape.PARTITION_COLUMN, buckets)
                        .build();
        };
    }
}
