package dev.tidewater.cli.internal.keys;

import static dev.tidewater.cli.spi.Shapes.DURATION;
import static dev.tidewater.cli.spi.Shapes.INT;
import static dev.tidewater.cli.spi.Shapes.TEXT;
import static dev.tidewater.cli.spi.Shapes.TEXTS;

import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.TableRef;
import dev.tidewater.cli.spi.Block;
import dev.tidewater.cli.spi.Key;
import dev.tidewater.cli.spi.Offer;
import dev.tidewater.cli.spi.Plugin;
import dev.tidewater.cli.spi.Shape;
import dev.tidewater.cli.spi.Shapes;
import dev.tidewater.singlestore.Compression;
import dev.tidewater.singlestore.SingleStore;
import dev.tidewater.singlestore.SingleStoreSource;
import dev.tidewater.singlestore.SingleStoreTable;
import java.util.List;

/** SingleStore as a source and a sink. */
public final class SingleStorePlugin implements Plugin {
    @Override
    public List<Offer<Source>> sources() {
        return List.of(new Offer<>("singlestore", "A table or a query in SingleStore.", SingleStorePlugin::source));
    }

    @Override
    public List<Offer<Sink>> sinks() {
        return List.of(new Offer<>(
                "singlestore", "A table in SingleStore. A missing one is created.", SingleStorePlugin::sink));
    }

    private static Block<SingleStore> cluster() {
        Key<String> url = Key.required("url", TEXT, "A URL of SingleStore's JDBC driver.");
        return Block.of(values -> SingleStore.at(values.get(url)), url)
                .option("user", TEXT, "The user to connect as.", SingleStore::user)
                .option("password", Shapes.secret(), "The user's password.", SingleStore::password)
                .each(
                        "properties",
                        Shapes.secret(),
                        "Properties of the driver, such as sslMode.",
                        SingleStore::property)
                .then((store, values) -> values.share(store));
    }

    // A table turns into a source at its first option.
    private static Shape<Source> source() {
        Key<String> table = Key.optional("table", TEXT, "The table, as database.table.");
        Key<String> query = Key.optional("query", TEXT, "A SELECT, in place of a table.");
        Key<String> column = Key.required("column", TEXT, "A column of integers, dates or timestamps, without nulls.");
        Key<Integer> splits = Key.required("splits", INT, "How many ranges.");
        return cluster()
                .then(
                        (store, values) -> values.find(table)
                                .<Source>map(store::table)
                                .orElseGet(() -> store.query(values.get(query))),
                        table,
                        query)
                .exactlyOneOf("table", "query")
                .option(
                        "split-by",
                        Block.of(values -> values, column, splits),
                        "Reads in parallel, by ranges of a column.",
                        (source, by) -> source instanceof SingleStoreTable whole
                                ? whole.splitBy(by.get(column), by.get(splits))
                                : ((SingleStoreSource) source).splitBy(by.get(column), by.get(splits)))
                .option(
                        "incremental-by",
                        TEXT,
                        "Makes each run read the rows past those already read, by this growing column.",
                        (source, name) -> source instanceof SingleStoreTable whole
                                ? whole.incrementalBy(name)
                                : ((SingleStoreSource) source).incrementalBy(name))
                .option(
                        "settle-time",
                        DURATION,
                        "How far increments stay behind the server's clock; 1m by default.",
                        (source, time) -> incremental(source).settleTime(time))
                .flag(
                        "stream",
                        "Reads the present rows, and then looks for increments.",
                        source -> incremental(source).stream())
                .flag(
                        "stream-from-now",
                        "The same, without the rows that are there at the very first start.",
                        source -> incremental(source).streamFromNow())
                .atMostOneOf("stream", "stream-from-now");
    }

    private static SingleStoreSource incremental(Source source) {
        if (source instanceof SingleStoreSource more) {
            return more;
        }
        throw new IllegalArgumentException("it needs 'incremental-by'");
    }

    private static Shape<TableRef> sink() {
        Key<String> table = Key.required("table", TEXT, "The table, as database.table.");
        Block<TableRef> own = cluster()
                .option(
                        "compression",
                        Shapes.oneOf(List.of(Compression.values())),
                        "How loads are packed on their way; lz4 by default.",
                        SingleStore::compression)
                .then((store, values) -> store.table(values.get(table)), table)
                .option("primary-key", TEXTS, "A new table's primary key.", SingleStoreTable::primaryKey)
                .option(
                        "shard-key",
                        TEXTS,
                        "The columns by which a new table's rows are spread.",
                        SingleStoreTable::shardKey)
                .option("sort-key", TEXTS, "The columns by which a new table is sorted.", SingleStoreTable::sortKey)
                .flag("rowstore", "Makes a new table a rowstore.", SingleStoreTable::rowstore)
                .flag(
                        "in-one-commit",
                        "Appends through staging tables, so that all tasks' rows appear together.",
                        SingleStoreTable::inOneCommit)
                .then((made, values) -> made);
        return TableKeys.overwriting(TableKeys.common(own, TableKeys::now)).atMostOneOf("overwrite", "overwrite-where");
    }
}
