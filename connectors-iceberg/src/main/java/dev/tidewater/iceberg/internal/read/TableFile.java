package dev.tidewater.iceberg.internal.read;

import dev.tidewater.spi.FileInput;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** A data file, for our own readers. A fault of its store is told apart here, or it would be taken for damage. */
record TableFile(InputFile file, long size, TableName table) implements FileInput {
    @Override
    public String name() {
        return file.location() + " of table " + table;
    }

    /** A table's files never change. */
    @Override
    public long fingerprint() {
        return file.location().hashCode();
    }

    @Override
    public boolean isSeekable() {
        return true;
    }

    @Override
    public InputStream open(long offset) {
        SeekableInputStream stream = guarded(file::newStream);
        return new FilterInputStream(stream) {
            private boolean positioned;

            @Override
            public int read() {
                return guarded(() -> positioned().read());
            }

            @Override
            public int read(byte[] bytes, int from, int length) {
                return guarded(() -> positioned().read(bytes, from, length));
            }

            @Override
            public void close() {
                guarded(() -> {
                    stream.close();
                    return true;
                });
            }

            // On first use, so that a failure leaves a stream that the caller closes.
            private InputStream positioned() throws IOException {
                if (!positioned) {
                    stream.seek(offset);
                    positioned = true;
                }
                return stream;
            }
        };
    }

    private <T> T guarded(Access<T> access) {
        try {
            return access.run();
        } catch (IOException e) {
            throw table.catalog().faults().translate("Cannot read " + name(), new UncheckedIOException(e));
        } catch (RuntimeException e) {
            throw table.catalog().faults().translate("Cannot read " + name(), e);
        }
    }

    private interface Access<T> {
        T run() throws IOException;
    }
}
