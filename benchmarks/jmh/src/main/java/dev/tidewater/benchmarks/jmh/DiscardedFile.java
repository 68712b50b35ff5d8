package dev.tidewater.benchmarks.jmh;

import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** A file that only counts its bytes, to keep the disk out of a measurement. */
final class DiscardedFile implements OutputFile {
    @Override
    public PositionOutputStream create() {
        return new PositionOutputStream() {
            private long position;

            @Override
            public long getPos() {
                return position;
            }

            @Override
            public void write(int value) {
                position++;
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                position += length;
            }
        };
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
        return create();
    }

    @Override
    public String location() {
        return "discarded.parquet";
    }

    @Override
    public InputFile toInputFile() {
        throw new UnsupportedOperationException("A discarded file cannot be read");
    }
}
