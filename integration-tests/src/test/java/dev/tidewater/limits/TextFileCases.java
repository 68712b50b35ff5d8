package dev.tidewater.limits;

import static dev.tidewater.limits.Content.MIB;
import static dev.tidewater.limits.Content.NEARLY;
import static dev.tidewater.limits.Content.bomb;
import static dev.tidewater.limits.Content.file;
import static dev.tidewater.limits.Content.joined;
import static dev.tidewater.limits.Content.json;
import static dev.tidewater.limits.Content.nested;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tidewater.FileFormat;
import dev.tidewater.text.Csv;
import dev.tidewater.text.Json;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** JSON and CSV files, plain and compressed. */
final class TextFileCases {
    private static final String LONGER = "longer than 8388608 bytes";
    private static final String DECODED = "more than 8 MiB when decoded";

    private TextFileCases() {}

    static List<Case> all() {
        Json text = Json.of("id long, s string");
        return List.of(
                read("a JSON line just below the limit", text, lines(() -> "{'s':'" + noise(NEARLY) + "'}"))
                        .loads(3),
                read("a JSON line of escapes", text, lines(() -> "{'s':'" + "a\\n".repeat(NEARLY / 3) + "'}"))
                        .loads(3),
                read("long lines in two files at once", text, site -> {
                            for (String name : List.of("a.json", "b.json")) {
                                file(name, () -> joined(4, "\n", i -> json("{'s':'" + noise(NEARLY - i) + "'}")))
                                        .write(site);
                            }
                        })
                        .loads(8),
                read(
                                "a long line of many strings",
                                Json.inferred(),
                                lines(() -> "{"
                                        + joined(100, ",", i -> "'s" + i + "':'\\n" + "x".repeat(NEARLY / 101) + "'")
                                        + "}"))
                        .loads(3),
                read(
                                "long values, each in another column",
                                Json.inferred(),
                                file(
                                        "in.json.zst",
                                        () -> joined(
                                                40, "\n", i -> json("{'s" + i + "':'" + "x".repeat(7 * MIB) + "'}"))))
                        .loads(40)
                        .slow(),
                read("a JSON line over the limit", text, lines(() -> "{'s':'" + "x".repeat(20 * MIB) + "'}"))
                        .setsAside(LONGER),
                read(
                                "a first line over the limit, inferred",
                                Json.inferred(),
                                file("in.json", () -> json("{'s':'" + "x".repeat(9 * MIB) + "'}\n{'id':1}\n{'id':2}")))
                        .setsAside(LONGER),
                read("a gzip line that never ends", text, bomb("in.json.gz", json("{'s':'"), "x"))
                        .isRefused("in.json.gz", "line 1", LONGER),
                read(
                                "a zstd line that never ends, inferred",
                                Json.inferred(),
                                bomb("in.json.zst", json("{'id':1}\n{'s':'"), "x"))
                        .isRefused("line 2", LONGER),
                read("an object in an array that never closes", text, bomb("in.json.zst", "[\n{", " "))
                        .isRefused("line 2", LONGER),
                read("endless blank lines in JSON", text, bomb("in.json.gz", "", "\n"))
                        .isRefused("line 1", "10,000,000 line breaks"),
                read(
                                "endless blank lines in CSV",
                                Csv.withHeader(),
                                bomb("in.csv.zst", "a,b\n" + "1,2\n".repeat(9), "\n"))
                        .isRefused("line 11", "10,000,000 line breaks")
                        .slow(),
                read(
                                "a zstd window of 2 GiB",
                                text,
                                site -> Files.write(
                                        site.folder().resolve("in.json.zst"),
                                        "(\u00b5/\u00fd\0\u00a8\21\0\0{}".getBytes(ISO_8859_1)))
                        .isRefused("in.json.zst", "window", "128 MiB"),
                read("a million levels of JSON", text, lines(() -> "{'s':" + nested(MIB, "[", "", "]") + "}"))
                        .setsAside("1000 levels"),
                read("a million levels, inferred", Json.inferred(), lines(() -> nested(MIB, "{'a':", "1", "}")))
                        .setsAside("1000 levels"),
                read(
                                "a million numbers",
                                Json.of("id long, n list<long>"),
                                lines(() -> "{'n':[" + "1,".repeat(1_000_000) + "1]}"))
                        .loads(3),
                read(
                                "four million numbers",
                                Json.of("id long, n list<long>"),
                                lines(() -> "{'n':[" + "1,".repeat(4_000_000) + "1]}"))
                        .setsAside("field 'n'", DECODED),
                read(
                                "empty objects of a wide struct",
                                Json.of("id long, n list<struct<" + joined(500, ",", i -> "c" + i + ":long") + ">>"),
                                lines(() -> "{'n':[" + "{},".repeat(300_000) + "{}]}"))
                        .setsAside("field 'n'", DECODED),
                read(
                                "empty rows of 5,000 columns",
                                Json.of(joined(5000, ",", i -> "c" + i + " long")),
                                file("in.json", () -> "{}\n".repeat(8192)))
                        .loads(8192)
                        .slow(),
                read(
                                "a map of 400,000 keys",
                                Json.of("id long, m map<string,int>"),
                                lines(() -> "{'m':{" + joined(400_000, ",", i -> "'" + i + "':1") + "}}"))
                        .loads(3),
                read("600,000 keys to skip", text, lines(() -> "{" + joined(600_000, ",", i -> "'k" + i + "':1") + "}"))
                        .loads(3),
                read(
                                "600,000 keys to infer",
                                Json.inferred(),
                                lines(() -> "{'m':{" + joined(600_000, ",", i -> "'k" + i + "':1") + "}}"))
                        .setsAside("1000")
                        .slow(),
                read(
                                "a new key on each of 200,000 lines",
                                Json.inferred(),
                                file(
                                        "in.json",
                                        () -> joined(200_000, "\n", i -> json("{'m':{'k" + i + "':1},'id':1}"))))
                        .isRefused("line 1", "1000"),
                read(
                                "a number of eight million digits",
                                Json.of("id long, d decimal(38,2)"),
                                lines(() -> "{'d':" + "7".repeat(NEARLY) + "}"))
                        .setsAside("field 'd'"),
                read(
                                "a double of eight million digits",
                                Json.of("id long, d double"),
                                lines(() -> "{'d':0." + "7".repeat(NEARLY) + "}"))
                        .loads(3)
                        .slow(),
                read(
                                "a quoted CSV field just below the limit",
                                Csv.withHeader(),
                                rows(() -> "\"" + "a\"\"\n".repeat(NEARLY / 4) + "\""))
                        .loads(3),
                read("a CSV field of eight million digits", Csv.withHeader(), rows(() -> "7".repeat(NEARLY)))
                        .loads(3),
                read("a CSV line over the limit", Csv.withHeader(), rows(() -> "x".repeat(20 * MIB)))
                        .setsAside(LONGER),
                read(
                                "a CSV line of eight million fields",
                                Csv.withHeader("id long, s string"),
                                rows(() -> ",".repeat(NEARLY)))
                        .setsAside("should have 2")
                        .slow(),
                read("a quote that never closes", Csv.withHeader(), bomb("in.csv.gz", "a,b\n1,2\n3,\"", "\n"))
                        .isRefused("line 3", LONGER, "closing quote")
                        .slow(),
                read("a header that never ends", Csv.withHeader(), bomb("in.csv.zst", "", "x"))
                        .isRefused("line 1", "4 MiB"),
                read(
                                "a header of a million columns",
                                Csv.withHeader(),
                                file("in.csv", () -> "a,".repeat(MIB) + "a\n1\n"))
                        .isRefused("line 1", "20000 columns"),
                read(
                                "a header of 20,000 columns",
                                Csv.withHeader(),
                                file(
                                        "in.csv",
                                        () -> joined(20_000, ",", i -> "c" + i)
                                                + ("\n" + "1,".repeat(19_999) + "1").repeat(100)))
                        .loads(100)
                        .slow());
    }

    /** Text that does not compress well. */
    static String noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes).substring(0, length);
    }

    private static Case read(String name, FileFormat format, Case.Input input) {
        return Case.reading(name, input, site -> site.files(format));
    }

    private static Case.Input lines(Supplier<String> second) {
        return file("in.json", () -> json("{'id':1}\n" + second.get() + "\n{'id':3}\n"));
    }

    private static Case.Input rows(Supplier<String> second) {
        return file("in.csv", () -> "id,s\n1,a\n2," + second.get() + "\n3,c\n");
    }
}
