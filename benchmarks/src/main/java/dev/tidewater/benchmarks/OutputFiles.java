package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.data.Checksum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A folder of Parquet files.
 *
 * @param model an empty table beside it, from which a peer takes the schema
 */
record OutputFiles(OutputTable model) implements Destination {
    @Override
    public String address() {
        return model.directory().resolve("files").toString();
    }

    @Override
    public void create() {
        model.create();
    }

    @Override
    public long check(Checksum expected) throws IOException, SQLException {
        try (Stream<Path> listed = Files.list(Path.of(address()))) {
            List<String> files = listed.map(Path::toString)
                    .filter(name -> name.endsWith(".parquet"))
                    .toList();
            Destination.require(
                    "of files in " + address(), "contents", expected, Checksum.ofParquet(model.schema(), files));
            return files.stream()
                    .mapToLong(name -> Path.of(name).toFile().length())
                    .sum();
        }
    }
}
