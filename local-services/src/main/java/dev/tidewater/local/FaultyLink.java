package dev.tidewater.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A TCP relay to a server on loopback, which injects faults. It changes no byte, so it also serves signed requests and
 * protocols other than HTTP. Each fault takes the next request in whose first bytes its pattern is found.
 *
 * <pre>{@code
 * try (FaultyLink link = FaultyLink.to(port)) {
 *     link.loseReply("^PUT ");
 * }
 * }</pre>
 */
public final class FaultyLink implements AutoCloseable {
    private static final int BUFFER_BYTES = 16_384;
    private static final int HEAD_BYTES = 200;
    private static final String INTERIM_REPLY = "HTTP/1.1 100";

    private final int serverPort;
    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Fault> faults = new ArrayList<>();

    private record Fault(Pattern request, Effect effect) {}

    private interface Effect {
        /** Returns whether the request goes on to the server. */
        boolean strike(Connection connection) throws IOException;
    }

    private FaultyLink(int serverPort) throws IOException {
        this.serverPort = serverPort;
        listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    }

    /** Starts a relay to the server at this port. */
    public static FaultyLink to(int serverPort) {
        try {
            FaultyLink link = new FaultyLink(serverPort);
            link.threads.execute(link::accept);
            return link;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The port that clients use in place of the server's. */
    public int port() {
        return listener.getLocalPort();
    }

    /** Holds a request up. */
    public void delay(String request, Duration delay) {
        add(request, connection -> {
            LockSupport.parkNanos(delay.toNanos());
            return true;
        });
    }

    /** Answers a request in the server's place, and ends the connection. */
    public void answer(String request, String reply) {
        add(request, connection -> {
            connection.client.getOutputStream().write(reply.getBytes(ISO_8859_1));
            connection.client.shutdownOutput();
            // Closing with the rest of the request unread would reset the connection, and so take the answer back.
            connection.client.getInputStream().transferTo(OutputStream.nullOutputStream());
            return false;
        });
    }

    /** Ends the connection before a request reaches the server. */
    public void cut(String request) {
        add(request, connection -> false);
    }

    /** Lets the server carry out a request, and ends the connection in place of its reply. */
    public void loseReply(String request) {
        add(request, connection -> {
            connection.losesReply = true;
            return true;
        });
    }

    /** How many faults have yet to meet their request. */
    public synchronized int pendingFaults() {
        return faults.size();
    }

    /** Takes no more connections. Those that are open last until either side ends them. */
    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            threads.shutdown();
        }
    }

    private synchronized void add(String request, Effect effect) {
        faults.add(new Fault(Pattern.compile(request), effect));
    }

    private synchronized @Nullable Fault take(String head) {
        for (int i = 0; i < faults.size(); i++) {
            if (faults.get(i).request.matcher(head).find()) {
                return faults.remove(i);
            }
        }
        return null;
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                Connection connection = new Connection(client);
                threads.execute(() -> relay(client, server, head -> {
                    Fault fault = take(head);
                    return fault == null || fault.effect.strike(connection);
                }));
                threads.execute(
                        () -> relay(server, client, head -> !connection.losesReply || head.startsWith(INTERIM_REPLY)));
            }
        } catch (IOException e) {
            if (!listener.isClosed()) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static void relay(Socket from, Socket to, Gate gate) {
        byte[] buffer = new byte[BUFFER_BYTES];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            int length = from.getInputStream().read(buffer);
            while (length > 0 && gate.passes(new String(buffer, 0, Math.min(length, HEAD_BYTES), ISO_8859_1))) {
                to.getOutputStream().write(buffer, 0, length);
                length = from.getInputStream().read(buffer);
            }
        } catch (IOException oneSideIsGone) {
            // Both sockets are closed, which tells the other side.
        }
    }

    private interface Gate {
        boolean passes(String head) throws IOException;
    }

    private static final class Connection {
        final Socket client;
        volatile boolean losesReply;

        Connection(Socket client) {
            this.client = client;
        }
    }
}
