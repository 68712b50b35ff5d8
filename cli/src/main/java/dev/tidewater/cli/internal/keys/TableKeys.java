package dev.tidewater.cli.internal.keys;

import static dev.tidewater.cli.spi.Shapes.BOOLEAN;
import static dev.tidewater.cli.spi.Shapes.TEXT;
import static dev.tidewater.cli.spi.Shapes.TEXTS;

import dev.tidewater.TableRef;
import dev.tidewater.cli.internal.JsonText;
import dev.tidewater.cli.spi.Block;
import dev.tidewater.cli.spi.Node;
import dev.tidewater.cli.spi.Shape;
import dev.tidewater.cli.spi.Shapes;
import dev.tidewater.iceberg.IcebergTable;
import dev.tidewater.iceberg.LostPosition;
import java.io.Serializable;
import java.util.List;
import java.util.function.BiFunction;

/** The options of a table that is written, which a single table and each table of a route share. */
final class TableKeys {
    private TableKeys() {}

    /** A change to a table. It serializes, since routes apply it in their tasks. */
    interface Edit extends Serializable {
        TableRef apply(TableRef table);
    }

    static Shape<String[]> upsertKey() {
        Shape<String[]> list = Shapes.listOf(TEXT).map(keys -> keys.toArray(new String[0]));
        return Shape.of(
                node -> (node.type() == Node.Type.LIST ? list : TEXTS).read(node),
                () -> JsonText.object("title", "text (one or a list)", "anyOf", List.of(TEXT.schema(), list.schema())));
    }

    static <T> Block<T> common(Block<T> block, BiFunction<T, Edit, T> edit) {
        return block.option(
                        "upsert",
                        upsertKey(),
                        "Keeps one row for each value of these columns. [] is the source's own key.",
                        (made, keys) -> edit.apply(made, table -> table.upsert(keys)))
                .option(
                        "ordered-by",
                        TEXT,
                        "Lets the row with the highest value of this column win an upsert.",
                        (made, column) -> edit.apply(made, table -> table.orderedBy(column)))
                .option(
                        "soft-deletes",
                        TEXT,
                        "Keeps a deleted row, and sets this boolean column.",
                        (made, column) -> edit.apply(made, table -> table.softDeletes(column)))
                .flag(
                        "allow-incomplete-rows",
                        "Stores a row without the values that a change keeps, if its key has no row.",
                        made -> edit.apply(made, TableRef::allowIncompleteRows))
                .flag(
                        "evolving",
                        "Adds the columns that the table lacks.",
                        made -> edit.apply(made, TableRef::evolving));
    }

    static <T> Block<T> iceberg(Block<T> block, BiFunction<T, Edit, T> edit) {
        return block.option(
                        "partitioned-by",
                        TEXTS,
                        "How a new table is partitioned, such as day(ts) or \"bucket(16, id)\".",
                        (made, fields) -> edit.apply(made, table -> table.partitionedBy(fields)))
                .each(
                        "properties",
                        Shapes.ANY_TEXT,
                        "Properties of a new table.",
                        (made, name, value) -> edit.apply(made, table -> table.property(name, value)))
                .option(
                        "branch",
                        TEXT,
                        "The branch to write.",
                        (made, name) -> edit.apply(made, table -> table.branch(name)))
                .option(
                        "maintained",
                        BOOLEAN,
                        "Whether the run compacts the table and expires snapshots. True for a table that it creates.",
                        (made, on) -> edit.apply(made, table -> iceberg(table).maintained(on)))
                .option(
                        "on-lost-position",
                        Shapes.oneOf(List.of(LostPosition.values())),
                        "How to go on if a rollback and expiry have erased the position.",
                        (made, choice) ->
                                edit.apply(made, table -> iceberg(table).onLostPosition(choice)));
    }

    static Block<TableRef> overwriting(Block<TableRef> block) {
        return block.flag("overwrite", "Makes each run replace all rows, in one commit.", TableRef::overwrite)
                .option(
                        "overwrite-where",
                        TEXT,
                        "Makes each run replace the rows that match this SQL condition.",
                        TableRef::overwriteWhere)
                .flag(
                        "allow-empty",
                        "Lets a run without rows replace the old ones with nothing.",
                        TableRef::allowEmpty);
    }

    static TableRef now(TableRef table, Edit edit) {
        return edit.apply(table);
    }

    private static IcebergTable iceberg(TableRef table) {
        if (table instanceof IcebergTable iceberg) {
            return iceberg;
        }
        throw new IllegalArgumentException("maintained and on-lost-position are only for Iceberg's tables");
    }
}
