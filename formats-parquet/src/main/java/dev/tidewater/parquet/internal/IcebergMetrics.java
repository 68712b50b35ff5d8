package dev.tidewater.parquet.internal;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Metrics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Turns a file's column summaries into the metrics that Iceberg's own writer would report. */
final class IcebergMetrics {
    private IcebergMetrics() {}

    static Metrics of(long rows, List<Summary> columns) {
        Map<Integer, Long> sizes = new HashMap<>();
        Map<Integer, Long> values = new HashMap<>();
        Map<Integer, Long> nulls = new HashMap<>();
        Map<Integer, Long> nans = new HashMap<>();
        Map<Integer, ByteBuffer> lower = new HashMap<>();
        Map<Integer, ByteBuffer> upper = new HashMap<>();
        Map<Integer, org.apache.iceberg.types.Type> types = new HashMap<>();
        for (Summary column : columns) {
            Leaf leaf = column.leaf;
            if (!leaf.hasMetrics) {
                continue;
            }
            sizes.put(leaf.id, column.storedBytes);
            // Iceberg counts floats itself, and takes all else from the footer's statistics.
            boolean isFloat = leaf.physicalType == Type.FLOAT || leaf.physicalType == Type.DOUBLE;
            if (leaf.maxRepetition > 0 || !(leaf.hasStatistics || isFloat)) {
                continue;
            }
            values.put(leaf.id, column.values);
            nulls.put(leaf.id, column.nulls);
            if (isFloat) {
                nans.put(leaf.id, column.nans);
            }
            if (leaf.metricsBoundLength > 0 && column.min != null && column.max != null && column.hasPortableBounds()) {
                types.put(leaf.id, leaf.type);
                putBound(lower, leaf, Truncation.lower(leaf, column.min, leaf.metricsBoundLength));
                putBound(upper, leaf, Truncation.upper(leaf, column.max, leaf.metricsBoundLength));
            }
        }
        return new Metrics(rows, sizes, values, nulls, nans, lower, upper, types);
    }

    // Iceberg serializes single values as Parquet does, but for decimals: those are big-endian and as short as can be.
    private static void putBound(Map<Integer, ByteBuffer> bounds, Leaf leaf, byte @Nullable [] plain) {
        if (plain == null) {
            return;
        }
        if (leaf.isDecimal) {
            BigInteger unscaled = switch (leaf.physicalType) {
                case INT32 -> BigInteger.valueOf(Bytes.intAt(plain, 0));
                case INT64 -> BigInteger.valueOf(Bytes.longAt(plain, 0));
                default -> new BigInteger(plain);
            };
            bounds.put(leaf.id, ByteBuffer.wrap(unscaled.toByteArray()));
        } else {
            bounds.put(leaf.id, ByteBuffer.wrap(plain));
        }
    }
}
