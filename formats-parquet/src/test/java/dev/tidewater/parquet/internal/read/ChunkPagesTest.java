package dev.tidewater.parquet.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.tidewater.spi.FileInput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChunkPagesTest {
    /** Each page holds the byte 7, and no JVM can allocate the size that it claims. */
    @ParameterizedTest
    @CsvSource({"ZSTD, 28b52ffd200109000007", "LZ4_RAW, 1007", "SNAPPY, ffffffff070007"})
    void noRoomIsMadeForASizeThatAPageOnlyClaims(CompressionCodec codec, String page) {
        assertThatThrownBy(() -> pages(codec, HexFormat.of().parseHex(page), Integer.MAX_VALUE, 1))
                .hasMessageContainingAll("field 'n'", "the limit in this heap");
    }

    @Test
    void aDictionaryCannotClaimMoreEntriesThanItCouldHold() {
        assertThatThrownBy(() -> pages(CompressionCodec.UNCOMPRESSED, new byte[4], 4, Integer.MAX_VALUE))
                .hasMessageContaining("more entries than bits");
    }

    @Test
    void aPageThatIsReallyLargeIsRead() throws IOException {
        byte[] large = new byte[9 << 20];
        large[large.length - 1] = 7;

        ChunkPages pages = pages(CompressionCodec.ZSTD, Zstd.compress(large), large.length, 1);

        assertThat(pages.readDictionaryPage().getBytes().toInputStream().readAllBytes())
                .isEqualTo(large);
    }

    private static ChunkPages pages(CompressionCodec codec, byte[] page, int size, int entries) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        Util.writePageHeader(
                new PageHeader(PageType.DICTIONARY_PAGE, size, page.length)
                        .setDictionary_page_header(new DictionaryPageHeader(entries, Encoding.PLAIN)),
                file);
        file.write(page);
        ColumnMetaData chunk = new ColumnMetaData(Type.INT32, List.of(), List.of("n"), codec, 1, size, file.size(), 0);
        ColumnChunk column = new ColumnChunk(0).setMeta_data(chunk);
        return new ChunkPages(new InMemory(file), column, new GroupMemory(new RowGroup(List.of(column), size, 1)));
    }

    private record InMemory(ByteArrayOutputStream bytes) implements FileInput {
        @Override
        public String name() {
            return "memory";
        }

        @Override
        public long fingerprint() {
            return 0;
        }

        @Override
        public long size() {
            return bytes.size();
        }

        @Override
        public boolean isSeekable() {
            return true;
        }

        @Override
        public InputStream open(long offset) {
            return new ByteArrayInputStream(bytes.toByteArray(), (int) offset, bytes.size());
        }
    }
}
