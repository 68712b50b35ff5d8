package dev.tidewater.cli.internal.commands;

import dev.tidewater.Catalog;
import dev.tidewater.PipelineException;
import dev.tidewater.TableRef;
import dev.tidewater.cli.PipelineFile;
import dev.tidewater.iceberg.IcebergCatalog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command on a table that exists. */
abstract class OnTable extends Action {
    @Parameters(index = "0", paramLabel = "TABLE", description = "The table's full name, such as db.clicks.")
    String name = "";

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Use the catalogs of this pipeline file.")
    @Nullable
    Path file;

    @Option(names = "--warehouse", paramLabel = "FOLDER", description = "Use the local catalog in this folder.")
    @Nullable
    Path warehouse;

    @Option(names = "--branch", paramLabel = "NAME", description = "The table's branch; main by default.")
    @Nullable
    String branch;

    final TableRef table(Shell shell) {
        List<Catalog> catalogs = catalogs(shell);
        List<Catalog> holders =
                catalogs.stream().filter(catalog -> catalog.hasTable(name)).toList();
        if (holders.isEmpty()) {
            throw new PipelineException("There is no table " + name + " in " + catalogs);
        }
        // Where a pipeline copies a table under its own name, the copy is meant.
        TableRef table = holders.get(holders.size() - 1).table(name);
        return branch == null ? table : table.branch(branch);
    }

    private List<Catalog> catalogs(Shell shell) {
        if (warehouse != null && file == null) {
            Mistake.unless(Files.exists(warehouse.resolve("catalog.db")), "There is no local catalog in " + warehouse);
            return List.of(IcebergCatalog.local(warehouse));
        }
        if (file != null && warehouse == null) {
            List<Catalog> catalogs =
                    PipelineFile.read(file, shell.environment()).parts(Catalog.class);
            Mistake.unless(!catalogs.isEmpty(), file + " names no catalog");
            return catalogs;
        }
        throw new Mistake("Say where the table is, with either --file or --warehouse");
    }
}
