package dev.tidewater.limits;

import static dev.tidewater.limits.Content.MIB;
import static dev.tidewater.limits.Content.file;
import static dev.tidewater.limits.Content.joined;
import static dev.tidewater.limits.Content.varint;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.files.FileSet;
import dev.tidewater.parquet.Parquet;
import dev.tidewater.text.Csv;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.function.Supplier;

/** Parquet files that DuckDB or the file sink wrote, and footers that no writer would. */
final class ParquetCases {
    private ParquetCases() {}

    static List<Case> all() {
        return List.of(
                read("a Parquet page of 80 MB", query("SELECT repeat('x', 80000000) AS s"))
                        .isRefused("in.parquet", "field 's'", "64 MiB"),
                read(
                                "Parquet pages that are large together",
                                query("SELECT " + joined(10, ",", i -> "repeat('x', 8000000) AS s" + i)))
                        .isRefused("in.parquet", "64 MiB")
                        .slow(),
                read("a run of five million elements", query("SELECT list(0::BIGINT) AS n FROM range(5000000)"))
                        .isRefused("row 1", "field 'n'", "16 MiB"),
                read("a dictionary that expands to 300 MB", query("SELECT repeat('x', 5000000) AS s FROM range(60)"))
                        .loads(60)
                        .slow(),
                read("a row group that is read in parts", ParquetCases::largeRowGroup)
                        .loads(60_000),
                read("a Parquet footer of 9 MiB", footer(() -> "\0".repeat(9 * MIB)))
                        .isRefused("in.parquet", "footer", "8 MiB"),
                read(
                                "a footer that claims 90 million fields",
                                footer(() -> "\25\2\31\u00fc" + varint(90_000_000) + "\0"))
                        .isRefused("in.parquet", "footer"),
                read("a footer of a million levels", footer(() -> "\u00fc".repeat(MIB)))
                        .isRefused("in.parquet", "footer"),
                read(
                                "a Parquet schema of 100,000 levels",
                                schema(100_001, () -> "\110\1g\25\2\0".repeat(100_000) + "\25\2\70\1v\0"))
                        .isRefused("in.parquet", "100 deep"),
                read(
                                "a Parquet schema of 500,000 columns",
                                schema(
                                        500_001,
                                        () -> "\110\1g\25" + varint(1_000_000) + "\0"
                                                + "\25\2\70\1v\0".repeat(500_000)))
                        .isRefused("in.parquet", "20000 columns"));
    }

    private static Case read(String name, Case.Input input) {
        return Case.reading(name, input, site -> site.files(Parquet.files()));
    }

    private static Case.Input query(String rows) {
        return site -> {
            try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                    Statement statement = duck.createStatement()) {
                statement.execute("SET autoinstall_known_extensions = false");
                statement.execute(
                        "COPY (" + rows + ") TO '" + site.folder().resolve("in.parquet") + "' (COMPRESSION zstd)");
            }
        };
    }

    private static void largeRowGroup(Site site) throws Exception {
        String noise = TextFileCases.noise(60_000_000);
        Path lines = Files.writeString(
                site.root().resolve("noise.csv"),
                joined(60_000, "\n", i -> i + "," + noise.substring(i * 1000, i * 1000 + 1000)));
        EmbeddedEngine.create()
                .parallelism(1)
                .run(Pipeline.named("noise")
                        .read(FileSet.at(lines).format(Csv.of("id long, s string")))
                        .write(FileSet.at(site.folder()).format(Parquet.files())));
    }

    /** In Thrift's compact encoding: a version, these schema elements, and no rows. */
    private static Case.Input schema(int count, Supplier<String> elements) {
        return footer(() -> "\25\2\31\u00fc" + varint(count) + elements.get() + "\26\0\31\14\0");
    }

    private static Case.Input footer(Supplier<String> thrift) {
        return file("in.parquet", () -> {
            String footer = thrift.get();
            byte[] length = ByteBuffer.allocate(Integer.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(footer.length())
                    .array();
            return "PAR1" + footer + new String(length, ISO_8859_1) + "PAR1";
        });
    }
}
