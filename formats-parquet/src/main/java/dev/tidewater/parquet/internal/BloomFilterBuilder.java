package dev.tidewater.parquet.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.values.bloomfilter.AdaptiveBlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.column.values.bloomfilter.XxHash;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Types;

/** Feeds a chunk's values to one of parquet-java's bloom filters, sized as it sizes them. */
final class BloomFilterBuilder {
    private static final int ADAPTIVE_CANDIDATES = 5;

    private final Leaf leaf;
    private final XxHash hash = new XxHash();
    private final BloomFilter filter;
    private final long retainedBytes;

    BloomFilterBuilder(Leaf leaf, Settings settings) {
        this.leaf = leaf;
        int maxBytes = Math.max(settings.bloomMaxBytes, BlockSplitBloomFilter.LOWER_BOUND_BYTES);
        long distinct = settings.bloomDistinctValues(leaf.name);
        double rate = settings.bloomFalsePositiveRate(leaf.name);
        if (distinct == 0 && settings.bloomAdaptive) {
            // The descriptor only names the column in the filter's log.
            PrimitiveType named =
                    Types.required(PrimitiveType.PrimitiveTypeName.BINARY).named(leaf.name);
            ColumnDescriptor column = new ColumnDescriptor(new String[] {leaf.name}, named, 0, 0);
            filter = new AdaptiveBlockSplitBloomFilter(maxBytes, ADAPTIVE_CANDIDATES, rate, column);
            // Each candidate is half the size of the one before.
            retainedBytes = 2L * maxBytes;
        } else {
            int bytes = distinct == 0 ? maxBytes : BlockSplitBloomFilter.optimalNumOfBits(distinct, rate) / Byte.SIZE;
            filter = new BlockSplitBloomFilter(bytes, maxBytes);
            retainedBytes = filter.getBitsetSize();
        }
    }

    /** Adds a run of PLAIN values. */
    void add(byte[] plain, int from, int to) {
        ByteBuffer view = ByteBuffer.wrap(plain);
        boolean hasLength = leaf.physicalType == Type.BYTE_ARRAY;
        int position = from;
        while (position < to) {
            int start = hasLength ? position + Integer.BYTES : position;
            position = start + (hasLength ? Bytes.intAt(plain, position) : leaf.width);
            filter.insertHash(hash.hashByteBuffer(view.limit(position).position(start)));
        }
    }

    int length() {
        return filter.getBitsetSize();
    }

    long retainedBytes() {
        return retainedBytes;
    }

    void writeTo(Bytes out) throws IOException {
        Util.writeBloomFilterHeader(
                new BloomFilterHeader(
                        length(),
                        BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
                        BloomFilterHash.XXHASH(new org.apache.parquet.format.XxHash()),
                        BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
                out);
        filter.writeTo(out);
    }
}
