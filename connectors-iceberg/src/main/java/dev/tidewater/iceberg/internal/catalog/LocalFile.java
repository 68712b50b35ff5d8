package dev.tidewater.iceberg.internal.catalog;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** A file on this machine. It keeps its location as it was written, because catalogs compare locations as text. */
final class LocalFile implements InputFile {
    static final String SCHEME = "file:";

    // A long file goes to the disk while it is written, so that closing it waits for the last part only.
    private static final long EARLY_SYNC_BYTES = 16 << 20;
    private static final int BUFFER_BYTES = 32 * 1024;

    private final String location;
    private final Path path;

    LocalFile(String location) {
        this.location = location;
        this.path = pathOf(location);
    }

    /** Reads a location as Hadoop does: the host is ignored, and nothing is escaped. */
    static Path pathOf(String location) {
        String path = location.startsWith(SCHEME) ? location.substring(SCHEME.length()) : location;
        if (path.startsWith("//")) {
            path = path.substring(Math.max(0, path.indexOf('/', 2)));
        }
        return new File(path).toPath().toAbsolutePath();
    }

    @Override
    public long getLength() {
        try {
            return Files.size(path);
        } catch (NoSuchFileException e) {
            throw new NotFoundException(e, "File does not exist: %s", location);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + location, e);
        }
    }

    @Override
    public SeekableInputStream newStream() {
        return org.apache.iceberg.Files.localInput(path.toFile()).newStream();
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public boolean exists() {
        return Files.exists(path);
    }

    @Override
    public String toString() {
        return location;
    }

    OutputFile toOutputFile() {
        return new Output();
    }

    private final class Output implements OutputFile {
        @Override
        public PositionOutputStream create() {
            return open(WRITE, CREATE_NEW);
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return open(WRITE, CREATE, TRUNCATE_EXISTING);
        }

        @Override
        public String location() {
            return location;
        }

        @Override
        public InputFile toInputFile() {
            return LocalFile.this;
        }

        @Override
        public String toString() {
            return location;
        }

        private PositionOutputStream open(OpenOption... options) {
            try {
                Directories.createFor(path);
                try {
                    return new DurableStream(FileChannel.open(path, options));
                } catch (FileAlreadyExistsException e) {
                    throw new AlreadyExistsException(e, "File already exists: %s", location);
                }
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot create " + location, e);
            }
        }
    }

    private final class DurableStream extends PositionOutputStream {
        private final FileChannel channel;
        private final OutputStream out;
        private CompletableFuture<?> earlySync = CompletableFuture.completedFuture(null);
        private long position;
        private long positionAtEarlySync;
        private boolean closed;
        private boolean durable;

        DurableStream(FileChannel channel) {
            this.channel = channel;
            this.out = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
            if (position - positionAtEarlySync >= EARLY_SYNC_BYTES) {
                positionAtEarlySync = position;
                earlySync = earlySync.thenRunAsync(this::sync, DurableStream::inBackground);
            }
        }

        @Override
        public void close() throws IOException {
            if (!closed) {
                closed = true;
                try (channel) {
                    out.flush();
                    awaitEarlySync();
                    channel.force(true);
                }
                Directories.syncPathTo(path);
                durable = true;
            }
            // A second close must not pass where the first one failed.
            if (!durable) {
                throw new IOException(location + " did not reach the disk");
            }
        }

        private void sync() {
            try {
                channel.force(false);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        // The system reports a failed write-back only once, so the last sync would pass where an early one failed.
        private void awaitEarlySync() throws IOException {
            try {
                earlySync.join();
            } catch (CompletionException e) {
                throw new IOException(location + " did not reach the disk", e.getCause());
            }
        }

        private static void inBackground(Runnable work) {
            Thread thread = new Thread(work, "tidewater-sync");
            thread.setDaemon(true);
            thread.start();
        }
    }
}
