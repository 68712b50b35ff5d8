package dev.tidewater.local;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.stream.Stream;

/** Addresses for local servers. */
public final class Loopback {
    private static final String HOST = "127.0.0.1";

    private Loopback() {}

    /** Returns distinct {@code host:port} addresses on which nothing listens now. */
    static List<String> freeAddresses(int count) {
        return Stream.generate(Loopback::freePort)
                .distinct()
                .limit(count)
                .map(port -> HOST + ":" + port)
                .toList();
    }

    /** Returns a port on which nothing listens now. */
    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
