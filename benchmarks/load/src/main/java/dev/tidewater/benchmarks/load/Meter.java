package dev.tidewater.benchmarks.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** A relay on loopback in front of an HTTP server, which counts the requests and the bytes in both directions. */
final class Meter implements AutoCloseable {
    private static final int LONGEST_METHOD = "DELETE /".length();

    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final AtomicLong requests = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();

    private interface Relay {
        void run() throws IOException;
    }

    Meter(URI server) throws IOException {
        start(() -> {
            while (!listener.isClosed()) {
                Socket near = listener.accept();
                Socket far = new Socket(server.getHost(), server.getPort());
                start(() -> copy(near, far));
                start(() -> copy(far, near));
            }
        });
    }

    String uri() {
        return "http://" + listener.getInetAddress().getHostAddress() + ":" + listener.getLocalPort();
    }

    long requests() {
        return requests.get();
    }

    long bytes() {
        return bytes.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void copy(Socket from, Socket to) throws IOException {
        try (to;
                InputStream in = from.getInputStream()) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[1 << 16];
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                // A client waits for each answer, so its next request begins a read.
                if (new String(buffer, 0, Math.min(length, LONGEST_METHOD), US_ASCII).matches("[A-Z]+ /.*")) {
                    requests.incrementAndGet();
                }
                bytes.addAndGet(length);
                to.getOutputStream().write(buffer, 0, length);
            }
        }
    }

    private static void start(Relay relay) {
        Thread thread = new Thread(() -> {
            try {
                relay.run();
            } catch (IOException e) {
                LoggerFactory.getLogger(Meter.class).debug("A connection has ended", e);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
