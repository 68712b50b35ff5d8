package dev.tidewater.parquet.internal;

import dev.tidewater.PipelineException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.parquet.format.CompressionCodec;

/** A table's Parquet properties, parsed and checked. */
public final class Settings implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final String PREFIX = "write.parquet.";
    private static final String CODEC = PREFIX + "compression-codec";
    private static final String LEVEL = PREFIX + "compression-level";
    private static final String PAGE_VERSION = PREFIX + "page-version";
    private static final String DICTIONARY = PREFIX + "dict-encoding-enabled.column.";
    private static final String STATISTICS = PREFIX + "stats-enabled.column.";
    private static final String BLOOM = PREFIX + "bloom-filter-enabled.column.";
    private static final String BLOOM_FPP = PREFIX + "bloom-filter-fpp.column.";
    private static final String BLOOM_NDV = PREFIX + "bloom-filter-ndv.column.";
    private static final String ALL_DICTIONARIES = "parquet.enable.dictionary";
    private static final String ENCRYPTION_KEY = "encryption.key-id";
    private static final int MIB = 1 << 20;
    // A page is one array, and its size is a 32-bit field.
    private static final int MAX_PAGE_BYTES = 1 << 28;
    private static final int FEW_ROWS_STRETCH = 4;

    private final Map<String, String> properties = new HashMap<>();
    final CompressionCodec codec;
    final int level;
    final long rowGroupBytes;
    final boolean rowGroupBytesAreUncompressed;
    final int minRowsPerCheck;
    final int maxRowsPerCheck;
    private final int pageBytes;
    final int pageRows;
    final int dictionaryBytes;
    final int bloomMaxBytes;
    final boolean bloomAdaptive;
    private final boolean dictionaries;

    /** Parses the properties, or throws a {@link PipelineException} that names one. */
    public Settings(Map<String, String> table) {
        if (table.containsKey(ENCRYPTION_KEY)) {
            throw new PipelineException(
                    "Table property '" + ENCRYPTION_KEY + "' is set, but encrypted files cannot be written");
        }
        for (Map.Entry<String, String> property : table.entrySet()) {
            if (property.getKey().startsWith(PREFIX) || property.getKey().equals(ALL_DICTIONARIES)) {
                properties.put(property.getKey(), property.getValue().strip());
            }
        }
        codec = parseCodec();
        level = parseLevel(codec);
        rowGroupBytes = number(PREFIX + "row-group-size-bytes", 128L * MIB, 1, Long.MAX_VALUE);
        rowGroupBytesAreUncompressed = flag(PREFIX + "row-group-size-track-uncompressed", false);
        minRowsPerCheck = positive("row-group-check-min-record-count", 100);
        maxRowsPerCheck = positive("row-group-check-max-record-count", 10_000);
        pageBytes = Math.min(positive("page-size-bytes", MIB), MAX_PAGE_BYTES);
        pageRows = positive("page-row-limit", 20_000);
        dictionaryBytes = Math.min(positive("dict-size-bytes", 2 * MIB), MAX_PAGE_BYTES);
        bloomMaxBytes = positive("bloom-filter-max-bytes", MIB);
        bloomAdaptive = flag(PREFIX + "bloom-filter-adaptive-enabled", false);
        dictionaries = flag(ALL_DICTIONARIES, true);
        String pageVersion = properties.getOrDefault(PAGE_VERSION, "v1");
        if (!pageVersion.equalsIgnoreCase("v1") && !pageVersion.equals("PARQUET_1_0")) {
            throw refusal(PAGE_VERSION, "v1, which every reader takes");
        }
        checkColumnProperties();
    }

    /**
     * The size at which a page of this many rows ends. Iceberg's writer does not look at a page's size until it has
     * the minimum row count, and large values compress better for that; here such a page may stretch only so far.
     */
    long pageLimit(long rows) {
        return rows <= minRowsPerCheck ? (long) FEW_ROWS_STRETCH * pageBytes : pageBytes;
    }

    boolean hasDictionary(String column) {
        return flag(DICTIONARY + column, dictionaries);
    }

    boolean hasStatistics(String column) {
        return flag(STATISTICS + column, true);
    }

    boolean hasBloomFilter(String column) {
        return flag(BLOOM + column, false);
    }

    /** The distinct values that the column's bloom filter should be sized for, or zero if the table does not say. */
    long bloomDistinctValues(String column) {
        return number(BLOOM_NDV + column, 0, 1, Long.MAX_VALUE);
    }

    double bloomFalsePositiveRate(String column) {
        String key = BLOOM_FPP + column;
        double rate;
        try {
            rate = Double.parseDouble(properties.getOrDefault(key, "0.01"));
        } catch (NumberFormatException e) {
            rate = Double.NaN;
        }
        if (rate > 0 && rate < 1) {
            return rate;
        }
        throw refusal(key, "a number above 0 and below 1");
    }

    private void checkColumnProperties() {
        for (String key : properties.keySet()) {
            if (key.startsWith(DICTIONARY) || key.startsWith(STATISTICS) || key.startsWith(BLOOM)) {
                flag(key, false);
            } else if (key.startsWith(BLOOM_FPP)) {
                bloomFalsePositiveRate(key.substring(BLOOM_FPP.length()));
            } else if (key.startsWith(BLOOM_NDV)) {
                bloomDistinctValues(key.substring(BLOOM_NDV.length()));
            }
        }
    }

    private CompressionCodec parseCodec() {
        return switch (properties.getOrDefault(CODEC, "zstd").toLowerCase(Locale.ROOT)) {
            case "zstd" -> CompressionCodec.ZSTD;
            case "snappy" -> CompressionCodec.SNAPPY;
            case "gzip" -> CompressionCodec.GZIP;
            case "lz4_raw" -> CompressionCodec.LZ4_RAW;
            case "uncompressed" -> CompressionCodec.UNCOMPRESSED;
            default -> throw refusal(CODEC, "zstd, snappy, gzip, lz4_raw or uncompressed");
        };
    }

    private int parseLevel(CompressionCodec chosen) {
        if (chosen == CompressionCodec.ZSTD) {
            return (int) number(LEVEL, Zstandard.AUTOMATIC, -(1 << 17), 22);
        }
        if (chosen != CompressionCodec.GZIP) {
            return 0;
        }
        // Iceberg hands gzip's level to Hadoop, which knows these names.
        return switch (properties.getOrDefault(LEVEL, "").toUpperCase(Locale.ROOT)) {
            case "NO_COMPRESSION" -> 0;
            case "BEST_SPEED" -> 1;
            case "BEST_COMPRESSION" -> 9;
            case "DEFAULT_COMPRESSION" -> -1;
            default -> (int) number(LEVEL, -1, -1, 9);
        };
    }

    private int positive(String name, int fallback) {
        return (int) number(PREFIX + name, fallback, 1, Integer.MAX_VALUE);
    }

    private long number(String key, long fallback, long min, long max) {
        String text = properties.get(key);
        if (text == null) {
            return fallback;
        }
        long value;
        try {
            value = Long.parseLong(text);
        } catch (NumberFormatException e) {
            value = min - 1;
        }
        if (value < min || value > max) {
            throw refusal(key, "a whole number from " + min + " to " + max);
        }
        return value;
    }

    private boolean flag(String key, boolean fallback) {
        String text = properties.get(key);
        if (text != null && !text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw refusal(key, "true or false");
        }
        return text == null ? fallback : Boolean.parseBoolean(text);
    }

    private PipelineException refusal(String key, String expected) {
        return new PipelineException("Table property '" + key + "' is '" + properties.get(key)
                + "', which cannot be honoured. Set it to " + expected + ".");
    }
}
