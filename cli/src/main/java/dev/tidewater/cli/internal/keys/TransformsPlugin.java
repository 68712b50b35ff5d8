package dev.tidewater.cli.internal.keys;

import static dev.tidewater.cli.spi.Shapes.BYTES;
import static dev.tidewater.cli.spi.Shapes.LONG;
import static dev.tidewater.cli.spi.Shapes.PATH;
import static dev.tidewater.cli.spi.Shapes.TEXT;
import static dev.tidewater.cli.spi.Shapes.TEXTS;

import dev.tidewater.Flow;
import dev.tidewater.Lookup;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.UserFunction;
import dev.tidewater.cli.spi.Block;
import dev.tidewater.cli.spi.Key;
import dev.tidewater.cli.spi.Offer;
import dev.tidewater.cli.spi.Plugin;
import dev.tidewater.cli.spi.Plugins;
import dev.tidewater.cli.spi.Shape;
import dev.tidewater.cli.spi.Shapes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The steps of a {@link Flow} that need no Java. */
public final class TransformsPlugin implements Plugin {
    @Override
    public List<Offer<UnaryOperator<Flow>>> transforms() {
        return List.of(
                Steps.of("filter", TEXT, "Keeps the rows for which a SQL condition is true.", Flow::filter),
                Steps.of("select", TEXTS, "Keeps these columns or SQL expressions, in this order.", Flow::select),
                eachColumn("rename", TEXT, "Gives each column its new name, one after another.", Flow::rename),
                eachColumn("cast", TEXT, "Gives each column its new type.", Flow::cast),
                eachColumn("with-column", TEXT, "Adds or replaces each column, by a SQL expression.", Flow::withColumn),
                Steps.of("drop", TEXTS, "Removes columns.", Flow::drop),
                Steps.of("explode", TEXT, "Makes a row of each element of a list or a map.", Flow::explode),
                Steps.of("explode-outer", TEXT, "The same, and keeps a row that has no elements.", Flow::explodeOuter),
                eachColumn(
                        "mask",
                        TEXT,
                        "Replaces each column by its HMAC-SHA-256 under the key that is given for it.",
                        Flow::mask),
                Steps.of("limit", LONG, "Keeps the first so many rows, and then ends.", Flow::limit),
                new Offer<>(
                        "lookup",
                        "Adds to each row the columns of its match in a bounded table.",
                        () -> Steps.shape(lookup(), Flow::lookup)),
                new Offer<>(
                        "map-text", "Passes a string column through a function in Java.", TransformsPlugin::mapText));
    }

    private static Offer<UnaryOperator<Flow>> eachColumn(
            String name, Shape<String> value, String description, Block.EntryOption<Flow, String> step) {
        return Steps.of(name, Shapes.mapOf(value), description, (start, columns) -> each(start, columns, step));
    }

    private static <T> T each(T start, Map<String, String> entries, Block.EntryOption<T, String> step) {
        T result = start;
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            result = step.apply(result, entry.getKey(), entry.getValue());
        }
        return result;
    }

    private static Shape<Lookup> lookup() {
        Key<Source> in = Key.required("in", Plugins.SOURCE, "The table.");
        Shape<Map<String, String>> sameNames = Shapes.oneOrMore(TEXT).map(names -> {
            Map<String, String> pairs = new LinkedHashMap<>();
            names.forEach(name -> pairs.put(name, name));
            return pairs;
        });
        Key<Map<String, String>> on = Key.required(
                "on",
                Shapes.plainOrKeys(sameNames, Shapes.mapOf(TEXT)),
                "The columns to match. With keys, each value is the table's column.");
        return Block.of(
                        values -> {
                            Flow table = PipelineKeys.transformed(
                                    Pipeline.named("lookup").read(values.get(in)), values);
                            return each(Lookup.in(table), values.get(on), Lookup::on);
                        },
                        in,
                        PipelineKeys.TRANSFORMS,
                        on)
                .flag("inner", "Drops the rows that have no match.", Lookup::inner)
                .option("prefix", TEXT, "Goes before the name of each added column.", Lookup::prefix)
                .option(
                        "max-size",
                        BYTES,
                        "How large the table may be in memory; 128MiB by default.",
                        Lookup::maxBytes);
    }

    private static Shape<UnaryOperator<Flow>> mapText() {
        Shape<UserFunction> location = Shape.of(
                node -> node.attempt(() -> FilesPlugin.isUrl(node.text())
                        ? UserFunction.from(node.text())
                        : UserFunction.from(PATH.read(node))),
                PATH::schema);
        Key<UserFunction> from = Key.required(
                "from",
                location,
                "A jar or a Java source file, by path or URL. It runs with all the rights of the process.");
        Key<String> column = Key.optional("column", TEXT, "The column, if several are strings.");
        return Block.of(values -> values.get(from), from)
                .option("sha256", TEXT, "The hash that the file must have.", UserFunction::sha256)
                .option("class", TEXT, "The class, where several could be meant.", UserFunction::className)
                .then(
                        (function, values) -> flow -> values.find(column)
                                .map(name -> flow.mapText(name, function))
                                .orElseGet(() -> flow.mapText(function)),
                        column);
    }
}
