package dev.tidewater.cli.internal.commands;

import dev.tidewater.Engine;
import dev.tidewater.cli.internal.Spelling;
import dev.tidewater.embedded.EmbeddedEngine;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which engine does the work. */
final class EngineOptions {
    private static final List<String> BUILT_IN = List.of("embedded", "spark", "flink");

    @Option(
            names = "--engine",
            paramLabel = "NAME",
            description = "embedded (the default), spark or flink, inside this process.")
    @Nullable
    String name;

    @Option(
            names = "--parallelism",
            paramLabel = "TASKS",
            description = "The most tasks of the embedded engine. By default it uses all cores.")
    @Nullable
    Integer parallelism;

    Engine create(Shell shell) {
        Supplier<Engine> bundled = shell.engine();
        if (bundled != null) {
            Mistake.unless(
                    name == null && parallelism == null,
                    "A job bundle takes its engine and its parallelism from the cluster");
            return bundled.get();
        }
        if (name == null || name.equals("embedded")) {
            return parallelism == null
                    ? EmbeddedEngine.create()
                    : EmbeddedEngine.create().parallelism(parallelism);
        }
        Mistake.unless(parallelism == null, "--parallelism is only for the embedded engine");
        try {
            return Engine.named(name);
        } catch (IllegalArgumentException | NoClassDefFoundError e) {
            throw new Mistake(
                    BUILT_IN.contains(name)
                            ? "The engine " + name + " is not on the class path (" + e.getMessage()
                                    + "). Start with bin/tidewater, and set " + name.toUpperCase(Locale.ROOT)
                                    + "_HOME to its distribution."
                            : "'" + name + "' is no engine. " + Spelling.advice(name, BUILT_IN));
        }
    }
}
