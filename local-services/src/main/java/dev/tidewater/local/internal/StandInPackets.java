package dev.tidewater.local.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.jspecify.annotations.Nullable;

/**
 * What a client sends, in the MySQL protocol. Statements are translated, and the file of a load is expanded if its name
 * says that it is compressed, as SingleStore does. A packet is three bytes of length, a sequence number and a body.
 */
final class StandInPackets extends OutputStream {
    private static final int HEADER = 4;
    private static final int QUERY = 3;
    private static final int LONGEST_TRANSLATED = 1 << 20;
    private static final int CHUNK = 1 << 16;
    // The statement is packet 0, and the server's request for the file is packet 1.
    private static final int FIRST_OF_FILE = 2;
    private static final Pattern COMPRESSED_LOAD = Pattern.compile("LOAD DATA LOCAL INFILE '[^']*\\.(lz4|gz)'");

    private final OutputStream server;
    private byte[] pending = new byte[CHUNK];
    private int size;
    private boolean loading;
    private @Nullable String compression;
    private volatile @Nullable Expansion expansion;

    StandInPackets(OutputStream server) {
        this.server = server;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (size + length > pending.length) {
            pending = Arrays.copyOf(pending, 2 * (size + length));
        }
        System.arraycopy(bytes, offset, pending, size, length);
        size += length;
        while (size >= HEADER && size >= HEADER + bodyLength()) {
            int end = HEADER + bodyLength();
            pass(end - HEADER);
            size -= end;
            System.arraycopy(pending, end, pending, 0, size);
        }
    }

    @Override
    public void close() throws IOException {
        Expansion open = expansion;
        if (open != null) {
            open.compressed.close();
        }
    }

    private int bodyLength() {
        return (pending[0] & 0xFF) | (pending[1] & 0xFF) << 8 | (pending[2] & 0xFF) << 16;
    }

    // Sequence numbers wrap, so within a file a zero does not begin a command.
    private void pass(int length) throws IOException {
        if (!loading && pending[3] == 0) {
            command(length);
            return;
        }
        loading = length > 0 && (loading || pending[3] == FIRST_OF_FILE);
        if (compression == null) {
            server.write(pending, 0, HEADER + length);
            return;
        }
        Expansion open = expansion == null ? new Expansion(compression) : expansion;
        expansion = open;
        if (length > 0) {
            open.compressed.write(pending, HEADER, length);
            open.compressed.flush();
        } else {
            open.finish();
            expansion = null;
        }
    }

    private void command(int length) throws IOException {
        compression = null;
        if (length == 0 || length > LONGEST_TRANSLATED || pending[HEADER] != QUERY) {
            server.write(pending, 0, HEADER + length);
            return;
        }
        String statement = new String(pending, HEADER + 1, length - 1, UTF_8);
        StandInSockets.LISTENERS.forEach(listener -> listener.accept(statement));
        Matcher load = COMPRESSED_LOAD.matcher(statement);
        compression = load.lookingAt() ? load.group(1) : null;
        String translated = StandInDialect.translate(statement);
        if (translated.equals(statement)) {
            server.write(pending, 0, HEADER + length);
        } else {
            send(0, ((char) QUERY + translated).getBytes(UTF_8));
        }
    }

    private void send(int sequence, byte[] body) throws IOException {
        byte[] packet = new byte[HEADER + body.length];
        for (int i = 0; i < 3; i++) {
            packet[i] = (byte) (body.length >> Byte.SIZE * i);
        }
        packet[3] = (byte) sequence;
        System.arraycopy(body, 0, packet, HEADER, body.length);
        server.write(packet);
    }

    /** Sends a file on as it arrives. One that is damaged or cut short is never ended, so the server takes none of it. */
    private final class Expansion {
        final PipedOutputStream compressed = new PipedOutputStream();
        private final CompletableFuture<?> sent;

        Expansion(String extension) throws IOException {
            PipedInputStream arriving = new PipedInputStream(compressed, 16 * CHUNK);
            sent = CompletableFuture.runAsync(() -> expand(extension, arriving), body -> {
                Thread thread = new Thread(body, "stand-in-expansion");
                thread.setDaemon(true);
                thread.start();
            });
        }

        void finish() throws IOException {
            compressed.close();
            try {
                sent.join();
            } catch (CompletionException e) {
                throw new IOException("The compressed file was not sent", e);
            }
        }

        private void expand(String extension, InputStream arriving) {
            try (arriving;
                    InputStream plain = extension.equals("gz")
                            ? new GZIPInputStream(arriving)
                            : new LZ4FrameInputStream(arriving)) {
                int sequence = FIRST_OF_FILE;
                byte[] body;
                do {
                    body = plain.readNBytes(CHUNK);
                    send(sequence++, body);
                } while (body.length > 0);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
