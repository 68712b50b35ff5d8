package dev.tidewater.parquet;

import java.io.IOException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** A file that only counts its bytes, and fails past a capacity. */
final class Disk extends PositionOutputStream implements OutputFile {
    boolean opened;
    boolean closed;
    long position;

    private final long capacity;

    Disk(long capacity) {
        this.capacity = capacity;
    }

    @Override
    public PositionOutputStream create() {
        opened = true;
        return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
        throw new UnsupportedOperationException("A data file never replaces another");
    }

    @Override
    public String location() {
        return "disk";
    }

    @Override
    public InputFile toInputFile() {
        throw new UnsupportedOperationException("The bytes are not kept");
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public void write(int value) throws IOException {
        if (++position > capacity) {
            throw new IOException("The disk is full");
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
