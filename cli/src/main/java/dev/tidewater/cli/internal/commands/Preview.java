package dev.tidewater.cli.internal.commands;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Prints the first rows that a first run would write. The sink is not touched.")
final class Preview extends Action.OnFile {
    @Mixin
    Rows rows = new Rows();

    @Override
    int run(Shell shell) {
        rows.print(pipeline(shell).flow(), json, shell.out());
        return Exit.OK;
    }
}
