package dev.tidewater.singlestore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** Stands between the driver and the server, and drops one connection at a chosen point. */
final class CuttingProxy implements AutoCloseable {
    private final URI server =
            URI.create(Database.URL.substring("jdbc:".length()).split("\\?")[0]);
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Cut cut;
    private final AtomicBoolean hasCut = new AtomicBoolean();

    enum Cut {
        /** When the server has had 100 kB of a load. */
        MID_LOAD,
        /** Just before the commit that follows a load or a copy. */
        BEFORE_COMMIT,
        /** When the server has made that commit, in place of its answer. */
        AFTER_COMMIT,
        /** When the client has had 100 kB of a result. */
        MID_RESULT
    }

    CuttingProxy(Cut cut) throws IOException {
        this.cut = cut;
        inBackground(() -> {
            while (true) {
                relay(listener.accept(), new Socket(server.getHost(), server.getPort()));
            }
        });
    }

    SingleStore store() {
        return SingleStore.at(Database.URL.replace(server.getAuthority(), "127.0.0.1:" + listener.getLocalPort()));
    }

    boolean hasCut() {
        return hasCut.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void relay(Socket client, Socket upstream) throws IOException {
        client.setTcpNoDelay(true);
        upstream.setTcpNoDelay(true);
        AtomicBoolean hasWritten = new AtomicBoolean();
        AtomicBoolean committing = new AtomicBoolean();
        AtomicLong loaded = new AtomicLong();
        AtomicLong answered = new AtomicLong();
        inBackground(() -> pump(client, upstream, sent -> {
            if (sent.contains("LOAD DATA") || sent.contains("DELETE FROM") && !sent.contains("_positions")) {
                hasWritten.set(true);
            }
            committing.set(hasWritten.get() && sent.endsWith("COMMIT"));
            return cut == Cut.BEFORE_COMMIT
                    ? committing.get()
                    : cut == Cut.MID_LOAD && hasWritten.get() && loaded.addAndGet(sent.length()) > 100_000;
        }));
        inBackground(() -> pump(
                upstream,
                client,
                answer -> cut == Cut.AFTER_COMMIT
                        ? committing.get()
                        : cut == Cut.MID_RESULT && answered.addAndGet(answer.length()) > 100_000));
    }

    private void pump(Socket from, Socket to, Predicate<String> isThePoint) throws IOException {
        try (from;
                to) {
            byte[] buffer = new byte[8192];
            for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
                if (isThePoint.test(new String(buffer, 0, length, ISO_8859_1)) && hasCut.compareAndSet(false, true)) {
                    return;
                }
                to.getOutputStream().write(buffer, 0, length);
            }
        }
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // One of its sockets has closed, which is how each of these threads ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private interface Work {
        void run() throws IOException;
    }
}
