package dev.tidewater.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.PipelineException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SerializationUtil;
import org.apache.parquet.format.ColumnMetaData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetOptionsTest {
    private static final Schema SCHEMA = new Schema(Types.NestedField.required(1, "text", Types.StringType.get()));
    private static final List<Record> ROWS = IntStream.range(0, 4000)
            .mapToObj(i -> GenericRecord.create(SCHEMA).copy("text", "the square is " + i % 1000 * (i % 1000)))
            .toList();

    @ParameterizedTest
    @CsvSource({
        "write.parquet.compression-codec, brotli",
        "write.parquet.compression-codec, lz4",
        "write.parquet.compression-level, 23",
        "write.parquet.page-version, v2",
        "write.parquet.page-size-bytes, 1MB",
        "write.parquet.row-group-size-bytes, 0",
        "write.parquet.stats-enabled.column.a, yes",
        "write.parquet.bloom-filter-fpp.column.a, 1.5",
        "write.parquet.bloom-filter-ndv.column.a, -1",
        "encryption.key-id, key"
    })
    void refusesByName(String key, String value) {
        assertThatThrownBy(() -> ParquetOptions.fromTableProperties(Map.of(key, value)))
                .isInstanceOf(PipelineException.class)
                .hasMessageContaining(key);
    }

    @Test
    void survivesSerialization() {
        ParquetOptions options = ParquetOptions.fromTableProperties(Map.of("write.parquet.page-row-limit", "7"));
        ParquetOptions copy = SerializationUtil.deserializeFromBytes(SerializationUtil.serializeToBytes(options));
        assertThat(copy).usingRecursiveComparison().isEqualTo(options);
    }

    @Test
    void usesTheNamedCodec() throws IOException {
        assertThat(chunk(Map.of()).codec).hasToString("ZSTD");
        for (String codec : Sample.CODECS) {
            String name = codec.toUpperCase(Locale.ROOT);
            assertThat(chunk(Map.of("write.parquet.compression-codec", name)).codec)
                    .hasToString(name);
        }
    }

    @ParameterizedTest
    @CsvSource({"zstd, -50, 19", "gzip, 0, 9", "gzip, NO_COMPRESSION, BEST_COMPRESSION"})
    void usesTheNamedLevel(String codec, String low, String high) throws IOException {
        String codecKey = "write.parquet.compression-codec";
        String levelKey = "write.parquet.compression-level";
        assertThat(chunk(Map.of(codecKey, codec, levelKey, high)).total_compressed_size)
                .isLessThan(chunk(Map.of(codecKey, codec, levelKey, low)).total_compressed_size);
    }

    @Test
    void proseIsByDefaultWithinATwentiethOfZstdLevelThree() throws IOException {
        Random random = new Random(1);
        List<String> words = random.longs(5000, 0, 1L << 40)
                .mapToObj(word -> Long.toString(word, 36))
                .toList();
        List<Record> prose = IntStream.range(0, 2000)
                .mapToObj(i -> String.join(
                        " ",
                        random.ints(200, 0, words.size()).mapToObj(words::get).toList()))
                .map(text -> GenericRecord.create(SCHEMA).copy("text", text))
                .toList();
        String level = "write.parquet.compression-level";
        long most = chunk(prose, Map.of(level, "3")).total_compressed_size * 21 / 20;
        assertThat(chunk(prose, Map.of()).total_compressed_size).isLessThanOrEqualTo(most);
        assertThat(chunk(prose, Map.of(level, "1")).total_compressed_size).isGreaterThan(most);
    }

    @Test
    void switchesDictionariesAndStatisticsByColumn() throws IOException {
        String dictionary = "write.parquet.dict-encoding-enabled.column.text";
        assertThat(chunk(Map.of()).isSetDictionary_page_offset()).isTrue();
        assertThat(chunk(Map.of(dictionary, "false")).isSetDictionary_page_offset())
                .isFalse();
        assertThat(chunk(Map.of("parquet.enable.dictionary", "false")).isSetDictionary_page_offset())
                .isFalse();
        assertThat(chunk(Map.of("parquet.enable.dictionary", "false", dictionary, "true"))
                        .isSetDictionary_page_offset())
                .isTrue();
        assertThat(chunk(Map.of()).isSetStatistics()).isTrue();
        assertThat(chunk(Map.of("write.parquet.stats-enabled.column.text", "false"))
                        .isSetStatistics())
                .isFalse();
    }

    private static ColumnMetaData chunk(Map<String, String> properties) throws IOException {
        return chunk(ROWS, properties);
    }

    private static ColumnMetaData chunk(List<Record> rows, Map<String, String> properties) throws IOException {
        try (Sample sample = Sample.of(SCHEMA, rows, properties, new Random(1))) {
            return Footers.of(sample).row_groups.get(0).columns.get(0).meta_data;
        }
    }
}
