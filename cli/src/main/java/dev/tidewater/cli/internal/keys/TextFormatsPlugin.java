package dev.tidewater.cli.internal.keys;

import static dev.tidewater.cli.spi.Shapes.CHARACTER;
import static dev.tidewater.cli.spi.Shapes.INT;
import static dev.tidewater.cli.spi.Shapes.INT_BYTES;
import static dev.tidewater.cli.spi.Shapes.TEXT;
import static dev.tidewater.cli.spi.Shapes.TEXTS;

import dev.tidewater.FileFormat;
import dev.tidewater.Format;
import dev.tidewater.cli.spi.Block;
import dev.tidewater.cli.spi.Key;
import dev.tidewater.cli.spi.Offer;
import dev.tidewater.cli.spi.Plugin;
import dev.tidewater.cli.spi.Shape;
import dev.tidewater.cli.spi.Shapes;
import dev.tidewater.text.Csv;
import dev.tidewater.text.CsvWithHeader;
import dev.tidewater.text.InferredJson;
import dev.tidewater.text.Json;
import dev.tidewater.text.Text;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** JSON, CSV and plain text. */
public final class TextFormatsPlugin implements Plugin {
    private static final String EPOCH = "Date and time fields that are counts since 1970, with their units.";
    private static final String PATTERN =
            "Date and time fields that are not in ISO 8601, with patterns such as dd/MM/yyyy.";
    private static final String LARGEST =
            "The size above which a record is bad; by default a 32nd of the heap, up to 64MiB.";

    @Override
    public List<Offer<Format>> formats() {
        return List.of(
                new Offer<>("json", "A JSON object in each message.", TextFormatsPlugin::json),
                new Offer<>("csv", "A CSV record in each message.", TextFormatsPlugin::csv),
                new Offer<>("text", "Each message as one string.", TextFormatsPlugin::text));
    }

    @Override
    public List<Offer<FileFormat>> fileFormats() {
        return List.of(
                new Offer<>("json", "JSON objects, one on each line.", () -> json().map(FileFormat.class::cast)),
                new Offer<>("csv", "CSV whose first row names the columns.", TextFormatsPlugin::csvWithHeader),
                new Offer<>(
                        "csv-without-header",
                        "CSV whose fields are in the order of the columns.",
                        TextFormatsPlugin::csv));
    }

    static Shape<ChronoUnit> epochUnit() {
        return Shapes.oneOf(
                List.of(ChronoUnit.DAYS, ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS));
    }

    private static Shape<Format> json() {
        Key<Format> columns = Key.optional(
                "columns",
                TEXT.map(Json::of),
                "The fields to read or write, such as \"id long, tags list<string>\". Without it, all: their types are inferred.");
        return Block.of(values -> values.find(columns).orElseGet(Json::inferred), columns)
                .option(
                        "types",
                        TEXT,
                        "Without columns: the types of some fields.",
                        (json, fields) -> inferred(json).types(fields))
                .repeated(
                        "as-map",
                        TEXT,
                        "Without columns: objects whose keys are data.",
                        (json, path) -> inferred(json).asMap(path))
                .repeated(
                        "as-text",
                        TEXT,
                        "Fields that are kept as their JSON text.",
                        (json, path) -> json instanceof Json declared
                                ? declared.jsonText(path)
                                : inferred(json).asText(path))
                .option(
                        "max-columns",
                        INT,
                        "Without columns: the most columns; 1000 by default.",
                        (json, most) -> inferred(json).maxColumns(most))
                .option(
                        "exact",
                        TEXTS,
                        "With columns: double fields that may lose no digit.",
                        (json, fields) -> declared(json).exact(fields))
                .option(
                        "omit-null",
                        TEXTS,
                        "With columns: fields that are not written where they are null.",
                        (json, fields) -> declared(json).omitNull(fields))
                .each(
                        "epoch",
                        epochUnit(),
                        EPOCH,
                        (json, field, unit) -> json instanceof Json declared
                                ? declared.epoch(field, unit)
                                : inferred(json).epoch(field, unit))
                .each(
                        "pattern",
                        TEXT,
                        PATTERN,
                        (json, field, pattern) -> json instanceof Json declared
                                ? declared.pattern(field, pattern)
                                : inferred(json).pattern(field, pattern))
                .option(
                        "max-message-size",
                        INT_BYTES,
                        LARGEST,
                        (json, bytes) -> json instanceof Json declared
                                ? declared.maxMessageBytes(bytes)
                                : inferred(json).maxMessageBytes(bytes));
    }

    private static Json declared(Format json) {
        if (json instanceof Json declared) {
            return declared;
        }
        throw new IllegalArgumentException("it needs 'columns'");
    }

    private static InferredJson inferred(Format json) {
        if (json instanceof InferredJson inferred) {
            return inferred;
        }
        throw new IllegalArgumentException("it is for inferred columns, and cannot go with 'columns'");
    }

    private static Shape<Csv> csv() {
        Key<Csv> columns = Key.optional(
                "columns",
                TEXT.map(Csv::of),
                "The fields in their order, such as \"id int, name string\". Reading needs it.");
        return Block.of(values -> values.find(columns).orElseGet(Csv::allColumns), columns)
                .option("separator", CHARACTER, "What stands between fields; a comma by default.", Csv::separator)
                .each("epoch", epochUnit(), EPOCH, Csv::epoch)
                .each("pattern", TEXT, PATTERN, Csv::pattern)
                .option("max-message-size", INT_BYTES, LARGEST, Csv::maxMessageBytes);
    }

    private static Shape<CsvWithHeader> csvWithHeader() {
        Key<CsvWithHeader> columns = Key.optional(
                "columns",
                TEXT.map(Csv::withHeader),
                "The columns, with their types. Without it, all: their types are inferred.");
        return Block.of(values -> values.find(columns).orElseGet(Csv::withHeader), columns)
                .option("types", TEXT, "The types of some columns, where the rest are inferred.", CsvWithHeader::types)
                .atMostOneOf("columns", "types")
                .option(
                        "separator",
                        CHARACTER,
                        "What stands between fields. By default it is detected.",
                        CsvWithHeader::separator)
                .option(
                        "skip-lines",
                        INT,
                        "How many lines stand above the header. By default a title is detected.",
                        CsvWithHeader::skipLines)
                .flag("decimal-comma", "Reads 1,5 as one and a half.", CsvWithHeader::decimalComma)
                .each("epoch", epochUnit(), EPOCH, CsvWithHeader::epoch)
                .each("pattern", TEXT, PATTERN, CsvWithHeader::pattern)
                .option("max-message-size", INT_BYTES, LARGEST, CsvWithHeader::maxMessageBytes);
    }

    private static Shape<Text> text() {
        return Block.of(values -> Text.utf8())
                .option("column", TEXT, "The column's name; value by default.", Text::as)
                .option("max-message-size", INT_BYTES, LARGEST, Text::maxMessageBytes);
    }
}
