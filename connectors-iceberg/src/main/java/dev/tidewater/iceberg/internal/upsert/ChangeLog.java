package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.iceberg.internal.write.Destination;
import dev.tidewater.iceberg.internal.write.Placements;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Gathers a task's changes between two flushes. If they are many, they go to a file among the table's metadata. */
final class ChangeLog implements AutoCloseable {
    private static final int MAX_INLINE_BYTES = 32 << 10;
    private static final long MIN_BUFFER_BYTES = 64 << 10;
    private static final long BLOCK_BYTES = 1 << 20;

    private final Destination destination;
    private final Schema fileSchema;
    private final Map<String, Open> open = new LinkedHashMap<>();
    private final List<StagedChanges.Block> blocks = new ArrayList<>();
    private final ByteArrayOutputStream inline = new ByteArrayOutputStream();
    private OutputStream output = inline;
    private @Nullable String location;
    private long length;
    private long openBytes;

    private static final class Open {
        final ChangeBlock block;
        final long firstOffset;
        long bytes;

        Open(ChangeBlock block, long firstOffset) {
            this.block = block;
            this.firstOffset = firstOffset;
        }
    }

    ChangeLog(Destination destination, Schema fileSchema) {
        this.destination = destination;
        this.fileSchema = fileSchema;
    }

    /** The block to append the split's next changes to, after which {@link #appended} must be called. */
    ChangeBlock blockOf(String split, long offset) {
        return open.computeIfAbsent(split, unused -> new Open(new ChangeBlock(fileSchema), offset)).block;
    }

    void appended(String split, long memoryLimit) {
        open.computeIfPresent(split, (unused, grown) -> {
            openBytes += grown.block.bytes() - grown.bytes;
            grown.bytes = grown.block.bytes();
            if (grown.bytes < BLOCK_BYTES) {
                return grown;
            }
            write(split, grown);
            return null;
        });
        if (openBytes > Math.max(MIN_BUFFER_BYTES, memoryLimit)) {
            writeOpenBlocks();
        }
    }

    boolean isEmpty() {
        return open.isEmpty() && blocks.isEmpty();
    }

    /** The log cannot be used again. */
    StagedChanges finish(List<Placements.File> files) {
        writeOpenBlocks();
        try {
            output.close();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + location, e);
        }
        return new StagedChanges(
                destination.tableUuid(), fileSchema, files, List.copyOf(blocks), location, inline.toByteArray());
    }

    /** Deletes the file. */
    @Override
    public void close() {
        if (location != null) {
            try {
                output.close();
            } catch (IOException | RuntimeException e) {
                LoggerFactory.getLogger(ChangeLog.class).debug("Cannot close the unused file {}", location);
            }
            StagedFiles.deleteQuietly(destination.io(), List.of(location));
            location = null;
        }
    }

    private void writeOpenBlocks() {
        open.forEach(this::write);
        open.clear();
    }

    private void write(String split, Open full) {
        byte[] bytes = full.block.encode();
        try {
            if (location == null && length + bytes.length > MAX_INLINE_BYTES) {
                location = destination.manifestPrefix() + UUID.randomUUID() + ".changes";
                output = destination.io().newOutputFile(location).create();
                inline.writeTo(output);
                inline.reset();
            }
            output.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + location, e);
        }
        blocks.add(new StagedChanges.Block(split, full.firstOffset, length, bytes.length));
        length += bytes.length;
        openBytes -= full.bytes;
    }
}
