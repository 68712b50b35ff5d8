package dev.tidewater.cli.internal.commands;

import dev.tidewater.Pipeline;
import dev.tidewater.cli.PipelineFile;
import dev.tidewater.cli.internal.JsonText;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What every command has. Results go to standard output, and all else to standard error. */
@Command(sortOptions = false)
abstract class Action {
    @Option(names = "--json", order = 100, description = "Print JSON, one object on each line.")
    boolean json;

    @Option(
            names = {"-v", "--verbose"},
            order = 101,
            description = "Log more, and print the stack trace of an error.")
    boolean verbose;

    @Option(
            names = {"-h", "--help"},
            order = 102,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Returns the exit code. */
    abstract int run(Shell shell);

    final void print(Shell shell, String text, Map<String, Object> object) {
        shell.out().println(json ? JsonText.line(object) : text);
    }

    /** A command on a pipeline file. */
    abstract static class OnFile extends Action {
        @Parameters(index = "0", paramLabel = "FILE", description = "The pipeline file.")
        Path file = Path.of("");

        final Pipeline pipeline(Shell shell) {
            return PipelineFile.read(file, shell.environment()).pipeline();
        }
    }
}
