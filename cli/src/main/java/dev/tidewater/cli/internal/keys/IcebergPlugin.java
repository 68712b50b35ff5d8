package dev.tidewater.cli.internal.keys;

import static dev.tidewater.cli.spi.Shapes.INSTANT;
import static dev.tidewater.cli.spi.Shapes.INT;
import static dev.tidewater.cli.spi.Shapes.LONG;
import static dev.tidewater.cli.spi.Shapes.PATH;
import static dev.tidewater.cli.spi.Shapes.TEXT;

import dev.tidewater.Catalog;
import dev.tidewater.Routes;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.TableRef;
import dev.tidewater.TableSource;
import dev.tidewater.cli.spi.Block;
import dev.tidewater.cli.spi.Choice;
import dev.tidewater.cli.spi.Key;
import dev.tidewater.cli.spi.Offer;
import dev.tidewater.cli.spi.Plugin;
import dev.tidewater.cli.spi.Shape;
import dev.tidewater.cli.spi.Shapes;
import dev.tidewater.iceberg.IcebergCatalog;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Iceberg's tables as sources and sinks, and routes to many tables. */
public final class IcebergPlugin implements Plugin {
    @Override
    public List<Offer<Source>> sources() {
        return List.of(new Offer<>("iceberg", "An Iceberg table.", IcebergPlugin::source));
    }

    @Override
    public List<Offer<Sink>> sinks() {
        return List.of(
                new Offer<>("iceberg", "An Iceberg table. A missing one is created.", IcebergPlugin::sink),
                new Offer<>(
                        "routes", "Many Iceberg tables, which are created as they are needed.", IcebergPlugin::routes));
    }

    private static Key<IcebergCatalog> catalog() {
        Shape<IcebergCatalog> kinds = new Choice<IcebergCatalog>(
                "catalog",
                List.of(
                        new Offer<>("local", "A folder, with no server.", () -> PATH.map(IcebergCatalog::local)),
                        new Offer<>("rest", "A REST catalog.", IcebergPlugin::rest),
                        new Offer<>("polaris", "Apache Polaris.", IcebergPlugin::polaris),
                        new Offer<>("other", "Any catalog, by Iceberg's own properties.", IcebergPlugin::other)));
        return Key.required("catalog", kinds.shared(), "The catalog.");
    }

    private static Shape<IcebergCatalog> rest() {
        Key<String> uri = Key.required("uri", TEXT, "Its address.");
        Key<String> name = Key.optional("name", TEXT, "What plans and errors call it; rest by default.");
        return served(
                Block.of(values -> IcebergCatalog.rest(values.find(name).orElse("rest"), values.get(uri)), uri, name));
    }

    private static Shape<IcebergCatalog> polaris() {
        Key<String> uri = Key.required("uri", TEXT, "Its address, which ends in /api/catalog.");
        Key<String> warehouse = Key.required("warehouse", TEXT, "The catalog's name in Polaris.");
        Key<String> id = Key.required("client-id", TEXT, "The OAuth2 client.");
        Key<String> secret = Key.required("client-secret", TEXT, "Its secret.");
        return served(Block.of(
                values -> IcebergCatalog.polaris(
                        values.get(uri), values.get(warehouse), values.get(id), values.get(secret)),
                uri,
                warehouse,
                id,
                secret));
    }

    private static Shape<IcebergCatalog> served(Block<IcebergCatalog> catalog) {
        return catalog.each(
                        "properties",
                        Shapes.ANY_TEXT,
                        "Iceberg's catalog properties, such as s3.endpoint.",
                        IcebergCatalog::property)
                .flag(
                        "without-vended-credentials",
                        "Does not ask the catalog for keys to its storage.",
                        IcebergCatalog::withoutVendedCredentials);
    }

    private static Shape<IcebergCatalog> other() {
        Key<String> name = Key.required("name", TEXT, "Its name, under which a JDBC catalog keeps its tables.");
        Key<Map<String, String>> properties = Key.required(
                "properties",
                Shapes.mapOf(Shapes.ANY_TEXT),
                "Iceberg's catalog properties: type, uri, warehouse and so on.");
        return Block.of(values -> IcebergCatalog.of(values.get(name), values.get(properties)), name, properties);
    }

    private static Block<TableRef> table() {
        Key<IcebergCatalog> catalog = catalog();
        Key<String> table = Key.required("table", TEXT, "Its full name, such as db.clicks.");
        return Block.of(values -> values.get(catalog).table(values.get(table)), catalog, table);
    }

    private static Shape<Source> source() {
        Key<String> metadata =
                Key.optional("metadata", TEXT, "Reads a metadata table instead, such as files, snapshots or history.");
        return table().<TableSource>then((table, values) -> table)
                .option("snapshot", LONG, "Reads this snapshot.", TableSource::atSnapshot)
                .option("as-of", INSTANT, "Reads the snapshot that was current at this time.", TableSource::asOf)
                .option("tag", TEXT, "Reads the snapshot that this tag names.", TableSource::atTag)
                .option("branch", TEXT, "Reads this branch.", TableSource::atBranch)
                .atMostOneOf("snapshot", "as-of", "tag", "branch")
                .flag("changes", "Reads inserts and deletes, with a column _change.", TableSource::changes)
                .flag("stream", "Reads the present contents, and then every append.", TableSource::stream)
                .flag("stream-from-now", "Reads every append after the very first start.", TableSource::streamFromNow)
                .option("stream-after", LONG, "Reads every append after this snapshot.", TableSource::streamAfter)
                .atMostOneOf("stream", "stream-from-now", "stream-after")
                .flag(
                        "skip-deletes-and-overwrites",
                        "Passes over snapshots that delete or overwrite rows.",
                        TableSource::skipDeletesAndOverwrites)
                .then(
                        (table, values) ->
                                values.find(metadata).map(table::metadata).orElse(table),
                        metadata);
    }

    private static Shape<TableRef> sink() {
        return TableKeys.overwriting(TableKeys.common(TableKeys.iceberg(table(), TableKeys::now), TableKeys::now))
                .flag(
                        "replace-partitions",
                        "Makes each run replace the partitions in which it has a row.",
                        TableRef::replacePartitions)
                .atMostOneOf("overwrite", "overwrite-where", "replace-partitions");
    }

    private static Shape<Routes> routes() {
        Key<IcebergCatalog> catalog = catalog();
        Key<String> tables = Key.required(
                "tables",
                TEXT,
                "Their names, such as db.{topic} or db.events_{value}. By default each topic has a table.");
        Key<String> pattern = Key.optional(
                "by-topic-pattern", TEXT, "A regular expression for topics, whose groups are {1}, {2} and so on.");
        Key<String> field = Key.optional("by-field", TEXT, "A column, each of whose values has a table.");
        Key<String> expression =
                Key.optional("by-expression", TEXT, "A SQL expression, each of whose results has a table.");
        return Block.of(
                        values -> {
                            Catalog lake = values.get(catalog);
                            String names = values.get(tables);
                            return values.find(pattern)
                                    .map(regex -> Routes.byTopic(lake, regex, names))
                                    .or(() -> values.find(field).map(column -> Routes.byField(lake, column, names)))
                                    .or(() -> values.find(expression).map(sql -> Routes.byExpression(lake, sql, names)))
                                    .orElseGet(() -> Routes.byTopic(lake, names));
                        },
                        catalog,
                        tables,
                        pattern,
                        field,
                        expression)
                .atMostOneOf("by-topic-pattern", "by-field", "by-expression")
                .option(
                        "each-table",
                        eachTable(),
                        "How each table is set up.",
                        (routes, edit) -> routes.eachTable(edit::apply))
                .option(
                        "anchor",
                        TEXT,
                        "The table that holds the position; tidewater_routes by default.",
                        Routes::anchor)
                .option("at-most", INT, "How many tables the pipeline may write to; 1000 by default.", Routes::atMost);
    }

    private static Shape<TableKeys.Edit> eachTable() {
        BiFunction<TableKeys.Edit, TableKeys.Edit, TableKeys.Edit> both =
                (first, second) -> table -> second.apply(first.apply(table));
        Block<TableKeys.Edit> unchanged = Block.of(values -> table -> table);
        return TableKeys.common(TableKeys.iceberg(unchanged, both), both);
    }
}
