package dev.tidewater.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.tidewater.FileFormat;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.parquet.Parquet;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.testkit.Row;
import dev.tidewater.testkit.Step;
import dev.tidewater.text.Csv;
import dev.tidewater.text.Json;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class FileSinkTest {
    private static final String COLUMNS = "id long, note string, price decimal(9,2), born date, ts timestamptz";

    @TempDir
    private Path folder;

    static Stream<Arguments> formats() {
        return Stream.of(
                Arguments.of(Csv.withHeader(), Csv.withHeader(COLUMNS), null, ".csv"),
                Arguments.of(Csv.withHeader().separator(';'), Csv.withHeader(COLUMNS), Compression.GZIP, ".csv.gz"),
                Arguments.of(Csv.allColumns(), Csv.of(COLUMNS), null, ".csv"),
                Arguments.of(Json.allColumns(), Json.of(COLUMNS), Compression.ZSTD, ".jsonl.zst"),
                Arguments.of(Parquet.files(), Parquet.files(), null, ".parquet"));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void rowsRollOverIntoSeveralFilesAndReadBackUnchanged(
            FileFormat written, FileFormat read, Compression compression, String extension) {
        MemorySource source = MemorySource.of(Schemas.parse(COLUMNS));
        OffsetDateTime time = OffsetDateTime.parse("2024-02-29T12:00:00.000001Z");
        source.append("a", -1L, "a \"quote\", a ; and\r\na break 🌊", new BigDecimal("-0.10"), LocalDate.EPOCH, time);
        source.append("a", -2L, "", null, null, null);
        source.append("a", -3L, null, null, null, null);
        Random random = new Random(1);
        for (long id = 0; id < 30_000; id++) {
            source.append("a", id, Long.toHexString(random.nextLong()), null, null, null);
        }
        FileSink sink = FileSet.at(folder).format(written).targetFileSize(50_000);

        run(source, compression == null ? sink : sink.compressed(compression));

        assertThat(Written.names(folder)).hasSizeGreaterThan(1).allMatch(name -> name.endsWith(extension));
        List<List<Object>> rows = Written.rows(FileSet.at(folder).format(read)).stream()
                .sorted((a, b) -> Long.compare((Long) a.get(0), (Long) b.get(0)))
                .toList();
        List<List<Object>> expected = source.rows().stream()
                .map(Row::values)
                .sorted((a, b) -> Long.compare((Long) a.get(0), (Long) b.get(0)))
                .toList();
        assertThat(rows).isEqualTo(expected);
    }

    @Test
    void aCsvFileIsAHeaderAndPlainLines() throws IOException {
        MemorySource source = MemorySource.of(Schemas.parse("id int, `a;b` string"));
        source.append("a", 1, "x,y");
        source.append("a", 2, null);

        Pipeline export = Pipeline.named("export")
                .read(source)
                .write(FileSet.at(folder).format(Csv.withHeader()).compressed(Compression.GZIP));
        EmbeddedEngine.create().run(export);

        assertThat(Written.names(folder)).hasSize(1);
        try (InputStream text = new GZIPInputStream(
                Files.newInputStream(folder.resolve(Written.names(folder).get(0))))) {
            assertThat(new String(text.readAllBytes(), UTF_8)).isEqualTo("id,\"a;b\"\n1,\"x,y\"\n2,\n");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"AFTER_CLAIM", "WRITE", "FLUSH", "BEFORE_COMMIT", "AFTER_COMMIT"})
    void aRunThatFailedIsResumedWithoutLossOrLitter(Step step) throws IOException {
        MemorySource source = words("first");
        run(source, files());
        source.append("a", "second");
        Faults faults = Faults.create();
        faults.at(step).once().failPermanently();

        assertThatThrownBy(() -> run(source, faults.around((Sink) files()))).isInstanceOf(PipelineException.class);
        run(source, files());

        assertThat(Written.words(files())).containsExactlyInAnyOrder("first", "second");
        try (Stream<Path> all = Files.walk(folder)) {
            assertThat(all.filter(file -> file.getParent().endsWith("staged"))).isEmpty();
        }
    }

    @Test
    void anOverwriteReplacesWhatAnyPipelineWrote() {
        EmbeddedEngine.create().run(Pipeline.named("other").read(words("old")).write(files()));
        MemorySource source = words("new");

        run(source, files().overwrite());
        source.append("a", "newer");
        run(source, files().overwrite());

        assertThat(Written.words(files())).containsExactlyInAnyOrder("new", "newer");
    }

    @Test
    void anEmptyOverwriteIsRefusedUnlessAllowed() {
        run(words("old"), files());

        assertThatThrownBy(() -> run(words(), files().overwrite())).hasMessageContaining(".allowEmpty()");
        assertThat(Written.words(files())).containsExactly("old");

        run(words(), files().overwrite().allowEmpty());
        assertThat(Written.names(folder)).isEmpty();
    }

    @Test
    void anOverwriteRefusesAFolderWithOthersFiles() throws IOException {
        Files.writeString(folder.resolve("thesis.txt"), "years of work");

        assertThatThrownBy(() -> run(words("new"), files().overwrite()))
                .hasMessageContaining("holds 'thesis.txt', which no pipeline wrote");

        assertThat(folder.toFile().list()).containsExactly("thesis.txt");
    }

    @Test
    void csvRowsThatLookBlankOrLikeTheHeaderAreReadBack() {
        MemorySource source = MemorySource.of(Schemas.parse("a string, b string"));
        source.append("a", "x", "y");
        source.append("a", "a", "b");
        source.append("a", null, " ");
        source.append("a", "", "");
        FileSet files = FileSet.at(folder).format(Csv.withHeader("a string, b string"));

        run(source, files);

        assertThat(Written.rows(files))
                .isEqualTo(source.rows().stream().map(Row::values).toList());
    }

    @Test
    void aCsvRowOfNullsIsABadRecord() {
        assertThatThrownBy(() -> run(words("one", null), FileSet.at(folder).format(Csv.withHeader())))
                .hasMessageContainingAll("offset 1", "all of its columns are null");
    }

    @Test
    void aNullInARequiredParquetColumnIsABadRecord() {
        Sink sink = FileSet.at(folder).format(Parquet.files("word string not null"));

        assertThatThrownBy(() -> run(words("one", null), sink)).hasMessageContainingAll("offset 1", "'word' is null");
    }

    @Test
    void whatCannotBeWrittenIsRefusedAtTheStart() throws IOException {
        Path file = Files.createFile(folder.resolve("out.csv"));
        FileSet out = FileSet.at(folder.resolve("out"));

        assertRefused(out, "has no format");
        assertRefused(out.format(Parquet.files()).compressed(Compression.GZIP), "compresses its files by itself");
        assertRefused(out.format(Parquet.files("other int")), "needs a column 'other'");
        assertRefused(out.format(Csv.withHeader().decimalComma()), "for reading");
        assertRefused(out.format(Csv.withHeader()).charset(ISO_8859_1), "for reading");
        assertRefused(out.format(Csv.withHeader()).targetFileSize(1).allowEmpty(), "Add .overwrite()");
        assertRefused(FileSet.at(file).format(Csv.withHeader()), "is a file");
        assertRefused(FileSet.at(folder + "/*.csv").format(Csv.withHeader()), "without wildcards");
        assertRefused(onS3(1).property("s3.sse.type", "kms"), "'s3.sse.type'");
        assertThat(Written.names(folder)).containsExactly("out.csv");
    }

    @Test
    void anS3ServerWithoutConditionalWritesIsRefused() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        // It takes every put, and has an empty listing for an answer to all else.
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                byte[] listing = "<ListBucketResult/>".getBytes(UTF_8);
                exchange.sendResponseHeaders(200, listing.length);
                exchange.getResponseBody().write(listing);
            }
        });
        server.start();
        try {
            assertRefused(onS3(server.getAddress().getPort()), "ignores the condition If-None-Match");
        } finally {
            server.stop(0);
        }
    }

    private static FileSet onS3(int port) {
        return FileSet.at("s3://bucket/out")
                .format(Json.allColumns())
                .property("s3.endpoint", "http://127.0.0.1:" + port)
                .property("s3.path-style-access", "true")
                .property("client.region", "us-east-1")
                .property("s3.access-key-id", "id")
                .property("s3.secret-access-key", "key");
    }

    private static void assertRefused(Sink sink, String cause) {
        assertThatThrownBy(() -> run(words("one"), sink))
                .isInstanceOf(PipelineException.class)
                .hasMessageContaining(cause);
    }

    private FileSet files() {
        return FileSet.at(folder).format(Json.of("word string"));
    }

    private static MemorySource words(String... words) {
        MemorySource source = MemorySource.of(Schemas.parse("word string"));
        for (String word : words) {
            source.append("a", word);
        }
        return source;
    }

    private static void run(Source source, Sink sink) {
        EmbeddedEngine.create().run(Pipeline.named("export").read(source).write(sink));
    }
}
