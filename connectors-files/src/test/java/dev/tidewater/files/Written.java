package dev.tidewater.files;

import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a reader finds where a sink has written. */
final class Written {
    private Written() {}

    static List<List<Object>> rows(Source files) {
        MemorySink sink = MemorySink.create();
        EmbeddedEngine.create().run(Pipeline.named("read").read(files).write(sink));
        return sink.rows().stream().map(Row::values).toList();
    }

    static List<String> words(Source files) {
        return rows(files).stream().map(row -> (String) row.get(0)).toList();
    }

    /** The names in a folder, in order, without the hidden ones. */
    static List<String> names(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> !name.startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
