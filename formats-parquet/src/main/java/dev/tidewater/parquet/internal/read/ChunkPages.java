package dev.tidewater.parquet.internal.read;

import com.github.luben.zstd.Zstd;
import dev.tidewater.spi.FileInput;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Objects;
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
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** The pages of one column chunk. parquet-java's own reader of these needs Hadoop. */
final class ChunkPages implements PageReader {
    // parquet-java makes an object of each string in a dictionary.
    private static final long STRING_ENTRY_BYTES = 40;

    private final ColumnMetaData chunk;
    private final GroupMemory memory;
    private final ChunkStream input;
    private final @Nullable DictionaryPage dictionary;
    private @Nullable PageHeader unread;
    private long pageBytes;

    ChunkPages(FileInput file, ColumnChunk column, GroupMemory memory) throws IOException {
        if (column.isSetFile_path()) {
            throw new UnsupportedOperationException("it is a summary of other files, and holds no rows itself");
        }
        this.memory = memory;
        chunk = column.meta_data;
        long start = chunk.dictionary_page_offset > 0
                ? Math.min(chunk.dictionary_page_offset, chunk.data_page_offset)
                : chunk.data_page_offset;
        input = new ChunkStream(file, start, chunk.total_compressed_size, memory.readAhead(chunk));
        PageHeader first = Util.readPageHeader(input);
        if (first.type == PageType.DICTIONARY_PAGE) {
            // Room is made for every entry before any is read.
            if (first.dictionary_page_header.num_values > (long) Byte.SIZE * first.uncompressed_page_size) {
                throw new IOException("the dictionary of " + chunk.path_in_schema + " has more entries than bits");
            }
            boolean strings = chunk.type == Type.BYTE_ARRAY || chunk.type == Type.FIXED_LEN_BYTE_ARRAY;
            memory.take(
                    chunk,
                    Math.max(0, first.dictionary_page_header.num_values) * (strings ? STRING_ENTRY_BYTES : Long.BYTES));
            dictionary = new DictionaryPage(
                    decompress(body(first), first.uncompressed_page_size),
                    first.dictionary_page_header.num_values,
                    Encoding.valueOf(first.dictionary_page_header.encoding.name()));
            // It stays for as long as the chunk is read.
            pageBytes = 0;
        } else {
            dictionary = null;
            unread = first;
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
                PageHeader header = unread != null ? unread : Util.readPageHeader(input);
                unread = null;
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
        int levels = Objects.checkIndex(
                page.repetition_levels_byte_length + page.definition_levels_byte_length, body.length + 1);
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
        int packed = header.compressed_page_size;
        if (packed < 0 || packed > input.remaining()) {
            throw new IOException("a page of " + chunk.path_in_schema + " is cut off");
        }
        // For a moment there are the page before, and this one both packed and unpacked.
        long unpacked =
                chunk.codec == CompressionCodec.UNCOMPRESSED ? packed : Math.max(0, header.uncompressed_page_size);
        memory.take(chunk, packed + unpacked);
        memory.release(packed + pageBytes);
        pageBytes = unpacked;

        byte[] body = new byte[packed];
        input.readNBytes(body, 0, packed);
        CRC32 checksum = new CRC32();
        checksum.update(body);
        if (header.isSetCrc() && header.crc != (int) checksum.getValue()) {
            throw new IOException("a page of " + chunk.path_in_schema + " fails its checksum");
        }
        return body;
    }

    private BytesInput decompress(byte[] packed, int size) throws IOException {
        byte[] bytes = size <= 0
                ? new byte[0]
                : switch (chunk.codec) {
                    case UNCOMPRESSED -> packed;
                    case SNAPPY -> Snappy.uncompressedLength(packed) == size ? Snappy.uncompress(packed) : new byte[0];
                    case ZSTD -> Zstd.decompress(packed, size);
                    case GZIP -> unpack(new GZIPInputStream(new ByteArrayInputStream(packed)), size);
                    case LZ4_RAW -> unpackLz4(packed, size);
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
            byte[] bytes = new byte[size];
            // Asking for more makes it reach the end, where the checksum is.
            return page.readNBytes(bytes, 0, size) == size && page.read() < 0 ? bytes : new byte[0];
        }
    }

    private static byte[] unpackLz4(byte[] packed, int size) {
        byte[] bytes = new byte[size];
        return new Lz4Decompressor().decompress(packed, 0, packed.length, bytes, 0, size) == size ? bytes : new byte[0];
    }
}
