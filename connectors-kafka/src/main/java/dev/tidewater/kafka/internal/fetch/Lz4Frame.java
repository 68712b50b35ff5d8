package dev.tidewater.kafka.internal.fetch;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/**
 * Walks the blocks of an LZ4 frame. The library's stream would allocate two buffers for each batch and copy every byte
 * once more. The frame's own checksums are passed over, since the batch's covers it.
 */
final class Lz4Frame implements Inflow {
    private static final LZ4SafeDecompressor BLOCKS =
            LZ4Factory.fastestInstance().safeDecompressor();

    private static final int MAGIC = 0x184D2204;
    private static final int VERSION_AND_INDEPENDENCE_BITS = 0xE0;
    private static final int VERSION_1_WITH_INDEPENDENT_BLOCKS = 0x60;
    private static final int BLOCK_CHECKSUM_BIT = 0x10;
    private static final int CONTENT_SIZE_BIT = 0x08;

    private final ByteBuffer frame;
    private final int largestBlock;
    private final int checksumBytes;
    private boolean ended;

    Lz4Frame(ByteBuffer records) throws IOException {
        frame = records.order(ByteOrder.LITTLE_ENDIAN);
        int magic = frame.getInt();
        int flags = frame.get();
        // Brokers take no other kind.
        if (magic != MAGIC || (flags & VERSION_AND_INDEPENDENCE_BITS) != VERSION_1_WITH_INDEPENDENT_BLOCKS) {
            throw new IOException("it is not an LZ4 frame of independent blocks");
        }
        // The codes 4 to 7 stand for 64 KiB, 256 KiB, 1 MiB and 4 MiB.
        largestBlock = 1 << (8 + 2 * (frame.get() >> 4 & 7));
        checksumBytes = (flags & BLOCK_CHECKSUM_BIT) == 0 ? 0 : Integer.BYTES;
        frame.position(frame.position() + ((flags & CONTENT_SIZE_BIT) == 0 ? 0 : Long.BYTES) + 1);
    }

    @Override
    public boolean pour(Window into) throws IOException {
        int header = ended ? 0 : frame.getInt();
        if (header == 0) {
            ended = true;
            return false;
        }
        int length = header & Integer.MAX_VALUE;
        if (length > largestBlock || length > frame.remaining()) {
            throw new IOException("an LZ4 block of " + length + " bytes does not fit its frame");
        }
        into.makeRoom(largestBlock);
        int start = frame.arrayOffset() + frame.position();
        // The highest bit marks a block that is stored as it is.
        if (header < 0) {
            System.arraycopy(frame.array(), start, into.bytes, into.filled, length);
            into.filled += length;
        } else {
            into.filled += BLOCKS.decompress(frame.array(), start, length, into.bytes, into.filled, largestBlock);
        }
        frame.position(frame.position() + length + checksumBytes);
        return true;
    }

    @Override
    public void close() {}
}
