package dev.tidewater.parquet.internal.read;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.tidewater.spi.FileInput;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** The pages of one column chunk, which is held compressed. parquet-java's own reader of these needs Hadoop. */
final class ChunkPages implements PageReader {
    // Up to this size a zstd page gets the room that its header claims. A larger one gets room as it unpacks.
    private static final int TRUSTED_BYTES = 8 << 20;
    // No byte of LZ4, or of Snappy, can stand for more.
    private static final long GREATEST_RATIO = 255;

    private final ColumnMetaData chunk;
    private final ByteArrayInputStream input;
    private final @Nullable DictionaryPage dictionary;

    ChunkPages(FileInput file, ColumnChunk column) throws IOException {
        if (column.isSetFile_path()) {
            throw new UnsupportedOperationException("it is a summary of other files, and holds no rows itself");
        }
        chunk = column.meta_data;
        long start = chunk.dictionary_page_offset > 0
                ? Math.min(chunk.dictionary_page_offset, chunk.data_page_offset)
                : chunk.data_page_offset;
        input = new ByteArrayInputStream(Footer.bytes(file, start, chunk.total_compressed_size));
        PageHeader first = Util.readPageHeader(input);
        if (first.type == PageType.DICTIONARY_PAGE) {
            // Room is made for every entry before any is read.
            if (first.dictionary_page_header.num_values > (long) Byte.SIZE * first.uncompressed_page_size) {
                throw new IOException("the dictionary of " + chunk.path_in_schema + " has more entries than bits");
            }
            dictionary = new DictionaryPage(
                    decompress(body(first), first.uncompressed_page_size),
                    first.dictionary_page_header.num_values,
                    Encoding.valueOf(first.dictionary_page_header.encoding.name()));
        } else {
            dictionary = null;
            input.reset();
        }
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
        return dictionary;
    }

    @Override
    public long getTotalValueCount() {
        return chunk.num_values;
    }

    @Override
    public DataPage readPage() {
        try {
            while (true) {
                PageHeader header = Util.readPageHeader(input);
                byte[] body = body(header);
                if (header.type == PageType.DATA_PAGE && header.data_page_header.num_values > 0) {
                    return version1(header.data_page_header, body, header.uncompressed_page_size);
                } else if (header.type == PageType.DATA_PAGE_V2 && header.data_page_header_v2.num_values > 0) {
                    return version2(header.data_page_header_v2, body, header.uncompressed_page_size);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private DataPage version1(DataPageHeader page, byte[] body, int size) throws IOException {
        return new DataPageV1(
                decompress(body, size),
                page.num_values,
                size,
                null,
                Encoding.valueOf(page.repetition_level_encoding.name()),
                Encoding.valueOf(page.definition_level_encoding.name()),
                Encoding.valueOf(page.encoding.name()));
    }

    /** In this version the levels come first, and are never compressed. */
    private DataPage version2(DataPageHeaderV2 page, byte[] body, int size) throws IOException {
        int levels = page.repetition_levels_byte_length + page.definition_levels_byte_length;
        byte[] values = Arrays.copyOfRange(body, levels, body.length);
        return DataPageV2.uncompressed(
                page.num_rows,
                page.num_nulls,
                page.num_values,
                BytesInput.from(body, 0, page.repetition_levels_byte_length),
                BytesInput.from(body, page.repetition_levels_byte_length, page.definition_levels_byte_length),
                Encoding.valueOf(page.encoding.name()),
                page.is_compressed ? decompress(values, size - levels) : BytesInput.from(values),
                null);
    }

    private byte[] body(PageHeader header) throws IOException {
        byte[] body = input.readNBytes(header.compressed_page_size);
        CRC32 checksum = new CRC32();
        checksum.update(body);
        if (body.length < header.compressed_page_size
                || (header.isSetCrc() && header.crc != (int) checksum.getValue())) {
            throw new IOException("a page of " + chunk.path_in_schema + " is cut off or fails its checksum");
        }
        return body;
    }

    private BytesInput decompress(byte[] packed, int size) throws IOException {
        boolean possible = size <= GREATEST_RATIO * packed.length;
        byte[] bytes = size <= 0
                ? new byte[0]
                : switch (chunk.codec) {
                    case UNCOMPRESSED -> packed;
                    case SNAPPY ->
                        possible && Snappy.uncompressedLength(packed) == size ? Snappy.uncompress(packed) : new byte[0];
                    case ZSTD ->
                        size <= TRUSTED_BYTES
                                ? Zstd.decompress(packed, size)
                                : unpack(new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(packed)), size);
                    case GZIP -> unpack(new GZIPInputStream(new ByteArrayInputStream(packed)), size);
                    case LZ4_RAW -> possible ? unpackLz4(packed, size) : new byte[0];
                    default ->
                        throw new UnsupportedOperationException("it is compressed with " + chunk.codec
                                + ", and only Snappy, gzip, zstd and LZ4_RAW are supported");
                };
        if (bytes.length != size) {
            throw new IOException("a page of " + chunk.path_in_schema + " is not of the size that its header gives");
        }
        return BytesInput.from(bytes);
    }

    private static byte[] unpack(InputStream page, int size) throws IOException {
        try (page) {
            // Asking for more makes it reach the end, where the checksum is.
            return page.readNBytes(Math.max(size, size + 1));
        }
    }

    private static byte[] unpackLz4(byte[] packed, int size) {
        byte[] bytes = new byte[size];
        return Arrays.copyOf(bytes, new Lz4Decompressor().decompress(packed, 0, packed.length, bytes, 0, size));
    }
}
