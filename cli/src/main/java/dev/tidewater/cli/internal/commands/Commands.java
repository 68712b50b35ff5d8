package dev.tidewater.cli.internal.commands;

import dev.tidewater.PipelineException;
import dev.tidewater.TakenOverException;
import dev.tidewater.cli.PipelineFile;
import dev.tidewater.cli.PipelineFileException;
import dev.tidewater.cli.internal.JsonText;
import dev.tidewater.cli.internal.Scalars;
import dev.tidewater.cli.internal.Spelling;
import dev.tidewater.cli.internal.keys.PipelineKeys;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Finds the command, and turns what it throws into a message and an exit code. Only that command's class is loaded. */
public final class Commands {
    private static final List<String> NAMES =
            List.of("run", "validate", "preview", "status", "positions", "show", "tail", "maintain", "schema");
    private static final List<String> OF_POSITIONS = List.of("show", "reset", "rename", "forget", "accept");
    private static final String USAGE = """
            Usage: tidewater COMMAND [--json] [--help]
            Moves data between Kafka, Apache Iceberg, files and SingleStore, exactly once.

              run FILE                    Run a pipeline: until stopped, or --once
              validate FILE               Check a pipeline file, and print its plan
              preview FILE                Print the first rows, and write nothing
              status FILE | --port PORT   Say how far a pipeline is, or how a run is doing
              positions show FILE         List the offset and the lag of each split
              positions reset FILE        Move the position to a time or to offsets
              positions rename FILE NAME  Move the position to another name
              positions forget FILE       Make the next run a first run
              positions accept FILE       Go on after a commit that cannot be repeated
              show TABLE                  Print a table's rows
              tail TOPIC                  Print a topic's last messages
              maintain TABLE              Compact a table, and expire its snapshots
              schema                      Print the JSON Schema of pipeline files
              --version                   Print the version
            """;

    private Commands() {}

    public static int execute(Shell shell, String... args) {
        List<String> words = List.of(args);
        int length = !words.isEmpty() && words.get(0).equals("positions") ? 2 : 1;
        if (words.size() < length) {
            shell.err().print(USAGE);
            return Exit.MISTAKE;
        }
        if (Set.of("help", "--help", "-h").contains(words.get(length - 1))) {
            shell.out().print(USAGE);
            return Exit.OK;
        }
        if (words.get(0).equals("--version")) {
            shell.out().println("tidewater " + Commands.class.getPackage().getImplementationVersion());
            return Exit.OK;
        }
        Action action = null;
        try {
            String name = String.join(" ", words.subList(0, length));
            action = named(name, words.get(length - 1), length == 1 ? NAMES : OF_POSITIONS);
            CommandLine line = parser(action).setCommandName("tidewater " + name);
            if (line.parseArgs(Arrays.copyOfRange(args, length, args.length)).isUsageHelpRequested()) {
                line.usage(shell.out(), CommandLine.Help.Ansi.OFF);
                return Exit.OK;
            }
            setUpLogging(action.verbose);
            int code = action.run(shell);
            return code == Exit.OK && shell.out().checkError() ? Exit.FAILED : code;
        } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
            return report(shell, e, words.contains("--json"), action != null && action.verbose);
        }
    }

    private static Action named(String name, String typed, List<String> known) {
        return switch (name) {
            case "run" -> new Run();
            case "validate" -> new Validate();
            case "preview" -> new Preview();
            case "status" -> new Status();
            case "positions show" -> new Positions.Show();
            case "positions reset" -> new Positions.Reset();
            case "positions rename" -> new Positions.Rename();
            case "positions forget" -> new Positions.Forget();
            case "positions accept" -> new Positions.Accept();
            case "show" -> new Show();
            case "tail" -> new Tail();
            case "maintain" -> new Maintain();
            case "schema" -> new Schema();
            default -> throw new Mistake("'" + typed + "' is no command. " + Spelling.advice(typed, known));
        };
    }

    private static CommandLine parser(Action action) {
        // Otherwise picocli loads classes for converters that no command uses.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        return new CommandLine(action)
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .registerConverter(Duration.class, text -> converted(text, Scalars::duration))
                .registerConverter(Instant.class, text -> converted(text, Scalars::instant));
    }

    private static <T> T converted(String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new CommandLine.TypeConversionException(e.getMessage());
        }
    }

    // The clients of Kafka and others warn at length of what the library reports in one line.
    private static void setUpLogging(boolean verbose) {
        Map.of(
                        "defaultLogLevel",
                        verbose ? "info" : "error",
                        "log.dev.tidewater",
                        verbose ? "info" : "warn",
                        "showDateTime",
                        "true",
                        "dateTimeFormat",
                        "yyyy-MM-dd'T'HH:mm:ssXXX",
                        "showThreadName",
                        "false",
                        "showShortLogName",
                        "true")
                .forEach((name, value) -> System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value));
    }

    private static int report(Shell shell, Throwable error, boolean json, boolean verbose) {
        int code = Exit.FAILED;
        String message = String.valueOf(error.getMessage());
        if (error instanceof CommandLine.ParameterException wrong) {
            code = Exit.MISTAKE;
            message = describe(wrong) + ". See '" + wrong.getCommandLine().getCommandName() + " --help'.";
        } else if (error instanceof PipelineFileException || error instanceof IllegalArgumentException) {
            code = Exit.MISTAKE;
        } else if (error instanceof TakenOverException) {
            code = Exit.TAKEN_OVER;
        } else if (!(error instanceof PipelineException)) {
            message = error + (verbose ? "" : ". For the stack trace, add --verbose.");
        }
        shell.err().println("tidewater: " + message);
        if (verbose) {
            error.printStackTrace(shell.err());
        }
        if (json) {
            shell.out().println(JsonText.line(JsonText.object("error", message, "exitCode", code)));
        }
        return code;
    }

    // What follows a mistyped option may be a secret.
    private static String describe(CommandLine.ParameterException wrong) {
        if (!(wrong instanceof CommandLine.UnmatchedArgumentException unmatched)
                || unmatched.getUnmatched().isEmpty()) {
            return String.valueOf(wrong.getMessage());
        }
        String typed = unmatched.getUnmatched().get(0).replaceFirst("(?s)=.*", "");
        if (!unmatched.isUnknownOption()) {
            return "There are too many arguments";
        }
        List<String> known = wrong.getCommandLine().getCommandSpec().options().stream()
                .map(option -> option.longestName())
                .toList();
        return ("'" + typed + "' is no option. " + Spelling.advice(typed, known)).replaceFirst("\\.$", "");
    }

    @Command(description = "Prints the JSON Schema of pipeline files, for editors.")
    private static final class Schema extends Action {
        @Override
        int run(Shell shell) {
            print(shell, PipelineFile.jsonSchema(), PipelineKeys.schema());
            return Exit.OK;
        }
    }
}
