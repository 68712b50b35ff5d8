package dev.tidewater.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * Sends ready-made record batches to a lone broker, as Produce requests of version 7. A {@code KafkaProducer} would
 * copy and compress every message, on the cores that the contender needs.
 */
final class BatchSender implements AutoCloseable {
    private static final short PRODUCE = 0;
    private static final short VERSION = 7;
    private static final short NULL_STRING = -1;
    private static final short ALL_REPLICAS = -1;
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final int MOST_UNANSWERED = 16;

    private final SocketChannel broker;
    private final byte[] topic;
    private final ByteBuffer buffer = ByteBuffer.allocate(1024);
    private int unanswered;

    BatchSender(String server, String topic) throws IOException {
        URI address = URI.create("//" + server);
        this.broker = SocketChannel.open(new InetSocketAddress(address.getHost(), address.getPort()));
        this.topic = topic.getBytes(UTF_8);
        broker.setOption(StandardSocketOptions.TCP_NODELAY, true);
    }

    void send(int partition, ByteBuffer batch) throws IOException {
        awaitAnswers(MOST_UNANSWERED - 1);
        // The size, and a header with a correlation id of 0 and no client id.
        buffer.clear().putInt(0).putShort(PRODUCE).putShort(VERSION).putInt(0).putShort(NULL_STRING);
        // No transaction, and one topic with one partition.
        buffer.putShort(NULL_STRING).putShort(ALL_REPLICAS).putInt(TIMEOUT_MILLIS);
        buffer.putInt(1).putShort((short) topic.length).put(topic);
        buffer.putInt(1).putInt(partition).putInt(batch.remaining());
        buffer.putInt(0, buffer.position() - Integer.BYTES + batch.remaining()).flip();
        while (batch.hasRemaining()) {
            broker.write(new ByteBuffer[] {buffer, batch});
        }
        unanswered++;
    }

    /** Waits until the broker has stored all but so many batches. */
    void awaitAnswers(int leaving) throws IOException {
        for (; unanswered > leaving; unanswered--) {
            // The error follows the correlation id, a count of topics, the topic, a count of partitions and the
            // partition.
            short error = read(read(Integer.BYTES).getInt(0)).getShort(4 * Integer.BYTES + Short.BYTES + topic.length);
            if (error != 0) {
                throw new IOException("The broker refused a batch, with error " + error);
            }
        }
    }

    @Override
    public void close() throws IOException {
        broker.close();
    }

    private ByteBuffer read(int bytes) throws IOException {
        buffer.clear().limit(bytes);
        while (buffer.hasRemaining()) {
            if (broker.read(buffer) < 0) {
                throw new EOFException("The broker closed the connection");
            }
        }
        return buffer;
    }
}
