package dev.tidewater.local.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** Sockets through which SingleStore's driver can talk to MariaDB. They take neither TLS nor protocol compression. */
public final class StandInSockets extends SocketFactory {
    /** Each is told every statement that this JVM sends, before it is translated. */
    public static final List<Consumer<String>> LISTENERS = new CopyOnWriteArrayList<>();

    @Override
    public Socket createSocket() {
        return new TranslatingSocket();
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return createSocket(InetAddress.getByName(host), port);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws IOException {
        return createSocket(InetAddress.getByName(host), port, localHost, localPort);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return createSocket(host, port, InetAddress.getLoopbackAddress(), 0);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) throws IOException {
        Socket socket = createSocket();
        socket.bind(new InetSocketAddress(localHost, localPort));
        socket.connect(new InetSocketAddress(host, port));
        return socket;
    }

    private static final class TranslatingSocket extends Socket {
        private volatile @Nullable StandInPackets packets;

        @Override
        public OutputStream getOutputStream() throws IOException {
            StandInPackets opened = packets == null ? new StandInPackets(super.getOutputStream()) : packets;
            packets = opened;
            return opened;
        }

        @Override
        public synchronized void close() throws IOException {
            super.close();
            if (packets != null) {
                packets.close();
            }
        }
    }
}
