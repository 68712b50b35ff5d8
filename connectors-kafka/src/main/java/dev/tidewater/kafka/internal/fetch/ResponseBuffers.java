package dev.tidewater.kafka.internal.fetch;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.kafka.common.memory.MemoryPool;

/** Reuses the buffers of large responses. It holds no more of them than were in use at once. */
final class ResponseBuffers implements MemoryPool {
    private static final int SMALLEST_REUSED = 64 << 10;

    private final Deque<ByteBuffer> free = new ArrayDeque<>();

    @Override
    public ByteBuffer tryAllocate(int size) {
        if (size < SMALLEST_REUSED) {
            return ByteBuffer.allocate(size);
        }
        ByteBuffer buffer = free.poll();
        if (buffer == null || buffer.capacity() < size) {
            // Full responses differ a little in size.
            buffer = ByteBuffer.allocate(Math.max(size, size + size / 16));
        }
        return buffer.clear().limit(size);
    }

    @Override
    public void release(ByteBuffer buffer) {
        if (buffer.capacity() >= SMALLEST_REUSED) {
            free.push(buffer);
        }
    }

    @Override
    public long size() {
        return Long.MAX_VALUE;
    }

    @Override
    public long availableMemory() {
        return Long.MAX_VALUE;
    }

    @Override
    public boolean isOutOfMemory() {
        return false;
    }
}
