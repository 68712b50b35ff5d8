package dev.tidewater.cli;

import dev.tidewater.Engine;
import dev.tidewater.cli.internal.commands.Commands;
import dev.tidewater.cli.internal.commands.Shell;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The command {@code tidewater}. */
public final class Main {
    private Main() {}

    /** Runs a command, and ends the JVM with its exit code. */
    public static void main(String[] args) {
        System.exit(Commands.execute(Shell.ofThisProcess(null), args));
    }

    /**
     * Does what {@code tidewater run} does, on an engine that the caller has set up, and returns the exit code. Like
     * that command, it catches SIGTERM and SIGINT while the job runs.
     *
     * @param engine asked only once the file has been read
     * @param args what would follow {@code run}
     */
    public static int run(Supplier<Engine> engine, String... args) {
        return Commands.execute(
                Shell.ofThisProcess(engine),
                Stream.concat(Stream.of("run"), Arrays.stream(args)).toArray(String[]::new));
    }
}
