package dev.tidewater.cli.spi;

import dev.tidewater.PipelineException;
import dev.tidewater.cli.PipelineFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A value in a pipeline file, which knows its line. Asking for what it is not throws an {@link #error}. */
public interface Node {
    /** What a value can be. */
    enum Type {
        /** A key with nothing after it. */
        EMPTY,
        /** Any scalar. Only the key's shape gives it a meaning, so {@code no} and {@code 010} are never converted. */
        TEXT,
        /** A sequence. */
        LIST,
        /** A mapping. */
        KEYS
    }

    /** What this value is. */
    Type type();

    /** The text, with variables and files substituted. It may be a secret, so never put it into a message. */
    String text();

    /** The text as it stands in the file, with nothing substituted. */
    String written();

    /** The items of a list. */
    List<Node> items();

    /** The entries of a mapping, in the file's order; none if the value is empty. */
    Map<String, Node> entries();

    /** An empty value on the same line, under this key. */
    Node empty(String key);

    /** Resolves a path against the folder of the pipeline file. */
    Path resolve(String path);

    /** Offers something that was read here, such as a catalog, to the commands that work without a pipeline. */
    <T> T share(T part);

    /** An error at this value's line. The problem follows its key, as in {@code "must be a list"}. */
    PipelineFileException error(String problem);

    /** Runs a call of the library, and reports what it refuses at this value's line. */
    default <T> T attempt(Supplier<T> call) {
        try {
            return call.get();
        } catch (PipelineFileException e) {
            throw e;
        } catch (IllegalArgumentException
                | IllegalStateException
                | UnsupportedOperationException
                | PipelineException e) {
            throw error("is refused: " + e.getMessage());
        }
    }
}
