package dev.tidewater.benchmarks.jmh;

import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.iceberg.IcebergTable;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Staged;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** A local table with one writer, in a temporary directory that closing deletes. */
final class ScratchTable implements AutoCloseable {
    private static final long WRITER_BYTES = 256 << 20;

    final SinkWriter writer;

    private final Path directory = Files.createTempDirectory("tidewater-jmh");
    private final SinkCommitter committer;
    private final String destination;
    private Optional<Position> position = Optional.empty();
    private long rows;

    ScratchTable(Schema schema, int partitions) throws IOException {
        IcebergTable table = IcebergCatalog.local(directory).table("benchmarks.rows");
        if (partitions > 1) {
            table = table.partitionedBy("bucket(" + partitions + ", " + Shape.PARTITION_COLUMN + ")");
        }
        committer = table.openCommitter("jmh", schema);
        destination = committer.ensureDestination();
        writer = committer.writerFactory().open(() -> WRITER_BYTES);
    }

    OptionalLong commit(List<Staged> files) {
        rows += Input.ROWS;
        SourcePosition source = new SourcePosition(Map.of(), Map.of("messages", rows));
        Position next = new Position("jmh", 1, UUID.randomUUID().toString(), destination, source);
        OptionalLong snapshot = committer.commit(position, next, files);
        position = Optional.of(next);
        return snapshot;
    }

    @Override
    public void close() throws IOException {
        writer.close();
        committer.close();
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
