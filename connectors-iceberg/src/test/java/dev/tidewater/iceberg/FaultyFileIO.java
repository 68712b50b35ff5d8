package dev.tidewater.iceberg;

import dev.tidewater.iceberg.internal.catalog.DurableFileIO;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** Real local files, with hooks. A catalog makes it by name, so the hooks are static. */
public final class FaultyFileIO implements FileIO {
    private static final long serialVersionUID = 1L;

    static final AtomicInteger OPEN_STREAMS = new AtomicInteger();
    static final AtomicInteger MOST_OPEN_STREAMS = new AtomicInteger();
    static volatile Hook onClose = location -> {};
    static volatile Hook onRead = location -> {};

    private final FileIO files = new DurableFileIO();

    interface Hook {
        void at(String location) throws IOException;
    }

    static void reset() {
        OPEN_STREAMS.set(0);
        MOST_OPEN_STREAMS.set(0);
        onClose = location -> {};
        onRead = location -> {};
    }

    @Override
    public InputFile newInputFile(String location) {
        try {
            onRead.at(location);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files.newInputFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new Output(files.newOutputFile(location));
    }

    @Override
    public void deleteFile(String location) {
        files.deleteFile(location);
    }

    private record Output(OutputFile file) implements OutputFile {
        @Override
        public PositionOutputStream create() {
            return new Stream(file.create(), location());
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return new Stream(file.createOrOverwrite(), location());
        }

        @Override
        public String location() {
            return file.location();
        }

        @Override
        public InputFile toInputFile() {
            return file.toInputFile();
        }
    }

    private static final class Stream extends PositionOutputStream {
        private final PositionOutputStream out;
        private final String location;
        private boolean closed;

        Stream(PositionOutputStream out, String location) {
            this.out = out;
            this.location = location;
            MOST_OPEN_STREAMS.accumulateAndGet(OPEN_STREAMS.incrementAndGet(), Math::max);
        }

        @Override
        public long getPos() throws IOException {
            return out.getPos();
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
            if (!closed) {
                closed = true;
                OPEN_STREAMS.decrementAndGet();
                out.close();
                onClose.at(location);
            }
        }
    }
}
