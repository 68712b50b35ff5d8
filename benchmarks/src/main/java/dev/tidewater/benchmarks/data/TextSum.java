package dev.tidewater.benchmarks.data;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Sums messages by their bytes, so that another spelling of the same row is a difference. */
public final class TextSum implements Checksum.OfMessages {
    private final CRC32C crc = new CRC32C();
    private long messages;
    private long hashSum;

    @Override
    public void add(ByteBuffer message) {
        crc.reset();
        crc.update(message);
        messages++;
        hashSum += crc.getValue();
    }

    @Override
    public Checksum total() {
        return new Checksum(messages, hashSum);
    }
}
