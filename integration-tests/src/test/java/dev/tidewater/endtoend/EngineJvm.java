package dev.tidewater.endtoend;

import dev.tidewater.local.JavaProcess;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** A JVM with one engine's class path and flags, as the examples have them. */
public enum EngineJvm {
    EMBEDDED("examples"),
    SPARK("examples/on-spark"),
    FLINK("examples/on-flink");

    private static final Path ROOT = Path.of("").toAbsolutePath().getParent();

    private final String module;

    EngineJvm(String module) {
        this.module = module;
    }

    JavaProcess.Command command(Class<?> main, Path scratch) {
        return command(main, scratch, UnaryOperator.identity());
    }

    /** The command for a program of these tests, with a directory for its temporary files. */
    public JavaProcess.Command command(Class<?> main, Path scratch, UnaryOperator<String> changeClassPath) {
        return command(main.getName(), scratch, changeClassPath);
    }

    JavaProcess.Command command(String main, Path scratch, UnaryOperator<String> changeClassPath) {
        try {
            String classPath = String.join(
                    File.pathSeparator,
                    ROOT.resolve("integration-tests/target/test-classes").toString(),
                    ROOT.resolve("examples/target/classes").toString(),
                    ROOT.resolve(module).resolve("target/classes").toString(),
                    Files.readString(ROOT.resolve(module).resolve("target/classpath.txt"))
                            .strip());
            return JavaProcess.of(main, changeClassPath.apply(classPath))
                    .flags(JavaProcess.QUICK_START)
                    .flags("@" + ROOT.resolve(module).resolve("jvm.options"), "-Djava.io.tmpdir=" + scratch);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The name that {@code Engine.named} takes. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
