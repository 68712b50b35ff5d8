package dev.tidewater.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tidewater.Format;
import dev.tidewater.parquet.Parquet;
import dev.tidewater.parquet.ParquetOptions;
import dev.tidewater.parquet.ParquetWriter;
import dev.tidewater.parquet.ParquetWriterFactory;
import dev.tidewater.spi.Decoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.types.Types;

/** Parquet files: their footers, and their pages. Each seed has one column, so that a change soon reaches a page. */
final class ParquetTarget implements Target {
    private static final int REPEATS = 8;
    private static final Pattern UP_TO_CHECKSUM =
            Pattern.compile("(\\x15[\\x00\\x04](?:\\x15[\\x80-\\xff]*[\\x00-\\x7f]){2})\\x15");

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (Types.NestedField column : JsonTargets.EVERY_TYPE.schema().columns()) {
            seeds.add(file(column, "uncompressed", 1));
            seeds.add(file(column, "uncompressed", REPEATS));
        }
        for (String codec : List.of("zstd", "gzip", "snappy")) {
            seeds.add(file(JsonTargets.EVERY_TYPE.schema().findField("s"), codec, REPEATS));
        }
        return seeds;
    }

    @Override
    public boolean check(byte[] input) throws IOException {
        return new MemoryFile(input).readsAlikeInPieces(Parquet.files());
    }

    private static byte[] file(Types.NestedField column, String codec, int repeats) {
        Format format = JsonTargets.EVERY_TYPE.projectedTo(new Schema(column)).orElseThrow();
        Decoder decoder = format.decoder();
        for (int i = 0; i < repeats; i++) {
            JsonTargets.MESSAGES.forEach(message -> decoder.decode(message, 0, message.length));
        }
        ParquetOptions options = ParquetOptions.fromTableProperties(Map.of("write.parquet.compression-codec", codec));
        InMemoryOutputFile file = new InMemoryOutputFile();
        try (ParquetWriterFactory writers =
                new ParquetWriterFactory(format.schema(), options, MetricsConfig.getDefault())) {
            ParquetWriter writer = writers.create(file);
            writer.write(decoder.columns(), 0, decoder.columns().get(0).size());
            writer.finish();
        }
        return withoutChecksums(file.toByteArray());
    }

    /**
     * A checksum would stop every changed page before its decoder. Thrift skips a field of an unexpected type, so this
     * marks the fourth 32-bit number of each page header as a 64-bit one, and no offset moves.
     */
    private static byte[] withoutChecksums(byte[] file) {
        Matcher headers = UP_TO_CHECKSUM.matcher(new String(file, ISO_8859_1));
        Target.require(headers.find(), "the file has a page with a checksum");
        return headers.replaceAll("$1\u0016").getBytes(ISO_8859_1);
    }
}
