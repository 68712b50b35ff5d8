package dev.tidewater.cli.internal.commands;

import dev.tidewater.Engine;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a command has of the process around it.
 *
 * @param isTerminal whether a person watches {@code err}
 * @param signals runs an action at each request to stop, until the result is closed
 * @param engine the only engine, in a job bundle
 */
public record Shell(
        PrintStream out,
        PrintStream err,
        Map<String, String> environment,
        boolean isTerminal,
        Function<Runnable, Signals.Caught> signals,
        @Nullable Supplier<Engine> engine) {

    public static Shell ofThisProcess(@Nullable Supplier<Engine> engine) {
        // JSON is UTF-8 whatever the locale. Only the launcher can tell whether standard error is a terminal.
        return new Shell(
                new PrintStream(System.out, true, StandardCharsets.UTF_8),
                new PrintStream(System.err, true, StandardCharsets.UTF_8),
                System.getenv(),
                Boolean.getBoolean("tidewater.terminal"),
                Signals::catchAll,
                engine);
    }
}
