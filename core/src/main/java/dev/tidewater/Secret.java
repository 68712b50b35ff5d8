package dev.tidewater;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A password or a token, which is never printed. It is looked up whenever it is needed, in the process that needs it,
 * so it may be rotated while a pipeline runs.
 */
public final class Secret implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String origin;
    private final Callback lookup;

    private Secret(String origin, Callback lookup) {
        this.origin = origin;
        this.lookup = lookup;
    }

    /** This very text, which travels to the tasks with the pipeline. */
    public static Secret of(String text) {
        Objects.requireNonNull(text, "text");
        return new Secret("the program", () -> text);
    }

    /** The value of an environment variable. */
    public static Secret fromEnvironment(String variable) {
        return new Secret("environment variable " + variable, () -> System.getenv(variable));
    }

    /** The UTF-8 text of a file, less one line break at its end. */
    public static Secret fromFile(Path file) {
        String path = file.toAbsolutePath().toString();
        return new Secret("file " + path, () -> Files.readString(Path.of(path)).replaceFirst("\r?\n\\z", ""));
    }

    /** What a function returns, such as one that asks a vault. */
    public static Secret from(Callback callback) {
        return new Secret("a callback", Objects.requireNonNull(callback, "callback"));
    }

    /**
     * Looks the secret up.
     *
     * @throws PipelineException if it is not there
     */
    public String reveal() {
        String text;
        try {
            text = lookup.get();
        } catch (IOException e) {
            throw new PipelineException("Cannot read the " + this + ": " + e, e);
        }
        if (text == null) {
            throw new PipelineException("The " + this + " is not set");
        }
        return text;
    }

    /** Says where the secret comes from, and not what it is. */
    @Override
    public String toString() {
        return "secret from " + origin;
    }

    /** Finds a secret, or returns null if there is none. It travels to the tasks, so it must serialize. */
    @FunctionalInterface
    public interface Callback extends Serializable {
        /** The secret as it is now. */
        @Nullable
        String get() throws IOException;
    }
}
