package dev.tidewater.iceberg.internal.upsert;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.io.FileIO;

/**
 * A file of deletes that left no row.
 *
 * @param highest the greatest of their ordering values, in hexadecimal, which sorts as the values do
 */
record RemovedKeysFile(long count, String highest, String location) {
    /** One delete, and the record that it came from. */
    record Removal(String split, long offset, byte[] key, byte[] order) {}

    static RemovedKeysFile parse(String line) {
        String[] parts = line.split(" ", 3);
        return new RemovedKeysFile(Long.parseLong(parts[0]), parts[1], parts[2]);
    }

    void read(FileIO io, Consumer<Removal> action) {
        try (var stored = io.newInputFile(location).newStream();
                var in = new DataInputStream(new BufferedInputStream(new GZIPInputStream(stored, Writer.BUFFER)))) {
            for (long i = 0; i < count; i++) {
                action.accept(new Removal(
                        in.readUTF(), in.readLong(), in.readNBytes(in.readInt()), in.readNBytes(in.readInt())));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return count + " " + highest + " " + location;
    }

    /** Writes one. */
    static final class Writer implements AutoCloseable {
        private static final int BUFFER = 1 << 16;

        private final String location;
        private final DataOutputStream out;
        private Slice highest = new Slice();
        private long count;

        Writer(FileIO io, String location) {
            this.location = location;
            try {
                out = new DataOutputStream(new BufferedOutputStream(
                        new GZIPOutputStream(io.newOutputFile(location).create(), BUFFER)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        void add(Removal removal) {
            try {
                out.writeUTF(removal.split());
                out.writeLong(removal.offset());
                out.writeInt(removal.key().length);
                out.write(removal.key());
                out.writeInt(removal.order().length);
                out.write(removal.order());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Slice order = Slice.of(removal.order());
            highest = highest.isBelow(order) ? order : highest;
            count++;
        }

        /** What has been added so far. */
        RemovedKeysFile file() {
            return new RemovedKeysFile(count, HexFormat.of().formatHex(highest.bytes), location);
        }

        @Override
        public void close() {
            try {
                out.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
