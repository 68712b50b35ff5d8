package dev.tidewater.cli.internal.commands;

import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.TableRef;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Prints a table's first rows.")
final class Show extends OnTable {
    @Mixin
    Rows rows = new Rows();

    @Option(
            names = "--where",
            paramLabel = "CONDITION",
            description = "Only the rows for which this SQL condition is true.")
    @Nullable
    String condition;

    @Option(names = "--select", paramLabel = "COLUMNS", description = "Only these columns or SQL expressions.")
    @Nullable
    String columns;

    @Option(
            names = "--metadata",
            paramLabel = "NAME",
            description = "A metadata table instead, such as snapshots, files or partitions.")
    @Nullable
    String metadata;

    @Override
    int run(Shell shell) {
        TableRef table = table(shell);
        Flow flow = Pipeline.named("show").read(metadata == null ? table : table.metadata(metadata));
        flow = condition == null ? flow : flow.filter(condition);
        rows.print(columns == null ? flow : flow.select(columns), json, shell.out());
        return Exit.OK;
    }
}
