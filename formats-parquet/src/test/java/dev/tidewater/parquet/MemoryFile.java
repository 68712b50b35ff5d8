package dev.tidewater.parquet;

import dev.tidewater.spi.FileInput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** A Parquet file in memory. */
record MemoryFile(byte[] bytes) implements FileInput {
    static MemoryFile of(Path file) throws IOException {
        return new MemoryFile(Files.readAllBytes(file));
    }

    /** The same pages under another footer. */
    MemoryFile edit(Consumer<FileMetaData> change) throws IOException {
        int start = bytes.length
                - 8
                - ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        FileMetaData footer = Util.readFileMetaData(open(start));
        change.accept(footer);
        ByteArrayOutputStream edited = new ByteArrayOutputStream();
        edited.write(bytes, 0, start);
        Util.writeFileMetaData(footer, edited);
        edited.write(ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(edited.size() - start)
                .array());
        edited.write(bytes, 0, 4);
        return new MemoryFile(edited.toByteArray());
    }

    @Override
    public String name() {
        return "sample";
    }

    @Override
    public long fingerprint() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public long size() {
        return bytes.length;
    }

    @Override
    public boolean isSeekable() {
        return true;
    }

    @Override
    public InputStream open(long offset) {
        return new ByteArrayInputStream(bytes, (int) offset, bytes.length);
    }
}
