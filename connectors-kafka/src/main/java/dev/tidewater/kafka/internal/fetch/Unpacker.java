package dev.tidewater.kafka.internal.fetch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import net.jpountz.lz4.LZ4Exception;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Unpacks fetched batches into messages, a block at a time, in memory that no batch can inflate. One thread uses it. */
public final class Unpacker implements AutoCloseable {
    /** A block that is decoded while it is still in the cache. */
    public static final int MAX_MESSAGES = 8192;

    private static final int MAX_BYTES = 4 << 20;
    /** A record's length, attributes, timestamp and offset. */
    private static final int LONGEST_PREFIX = 5 + 1 + 10 + 5;

    private final boolean checksChecksums;
    private final int largestMessage;
    private final MessageBlock block = new MessageBlock();
    private final Window window = block.window;

    private ByteBuffer batches = ByteBuffer.allocate(0);
    private AbortedBatches aborted = new AbortedBatches(List.of());
    private long reached;
    private long end;
    private @Nullable Oversized oversized;

    // Of the batch that is open.
    private @Nullable Inflow inflow;
    private boolean drained;
    private int remaining;
    private long baseOffset;
    private long nextOffset;
    private long baseTimestamp;
    private long timestampMask;
    /** What is left of a message that is too large to hold. */
    private long toDiscard;

    /** A message that was passed over, since it has more bytes than the limit. */
    public record Oversized(long offset, long bytes) {}

    public Unpacker(boolean checksChecksums, int largestMessage) {
        this.checksChecksums = checksChecksums;
        this.largestMessage = largestMessage;
    }

    /** Turns to the messages of a response from one offset up to another. */
    public void open(Fetched fetched, long from, long to) {
        close();
        batches = fetched.batches();
        aborted = new AbortedBatches(fetched.aborted());
        block.partition = fetched.feed().partition;
        reached = from;
        end = to;
    }

    public boolean hasMore() {
        return reached < end && (inflow != null || batches.hasRemaining());
    }

    /** Returns the next messages, perhaps none, which are lent until the next call. */
    public List<KafkaEnvelope> next() {
        block.size = 0;
        oversized = null;
        window.dropRead();
        int lastStart = window.at + MAX_BYTES;
        try {
            while (hasMore() && block.size < MAX_MESSAGES && window.at < lastStart && oversized == null) {
                if (inflow == null) {
                    RecordBatch batch = new RecordBatch(batches, batches.position());
                    if (block.size > 0 && batch.count() > MAX_MESSAGES - block.size) {
                        break;
                    }
                    begin(batch);
                } else {
                    unpack(inflow, lastStart);
                }
            }
        } catch (IOException
                | LZ4Exception
                | IndexOutOfBoundsException
                | BufferUnderflowException
                | IllegalArgumentException e) {
            throw new KafkaException("the batch of " + block.partition + " at offset " + baseOffset + " is corrupt", e);
        }
        return block;
    }

    /** The offset before which every message has been returned. It also passes markers, and what was aborted or compacted. */
    public long reached() {
        return Math.min(reached, end);
    }

    /** The message that follows those last returned, if it was too large. {@link #reached()} has passed it. */
    public @Nullable Oversized oversized() {
        return oversized;
    }

    /** Gives up the rest of the response. */
    @Override
    public void close() {
        batches = ByteBuffer.allocate(0);
        window.clear();
        toDiscard = 0;
        try {
            closeInflow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void begin(RecordBatch batch) throws IOException {
        batches.position(batch.end());
        baseOffset = batch.baseOffset();
        nextOffset = batch.nextOffset();
        if ((checksChecksums && !batch.matchesChecksum()) || batch.count() < 0) {
            throw new IOException("it does not match its checksum");
        }
        boolean isAborted = aborted.includes(batch);
        if (isAborted || batch.isControl() || batch.count() == 0 || nextOffset <= reached || baseOffset >= end) {
            reached = Math.max(reached, nextOffset);
            return;
        }
        remaining = batch.count();
        baseTimestamp = batch.baseTimestamp();
        timestampMask = batch.hasAppendTime() ? 0 : -1;
        drained = false;
        inflow = Inflow.of(batch);
    }

    private void unpack(Inflow open, int lastStart) throws IOException {
        if (toDiscard > 0 && window.unread() > 0) {
            int part = (int) Math.min(toDiscard, window.unread());
            window.at += part;
            toDiscard -= part;
        } else if (remaining == 0 && toDiscard == 0 && drained) {
            if (window.unread() > 0) {
                throw new IOException("it has more records than it says");
            }
            reached = Math.max(reached, nextOffset);
            closeInflow();
        } else if (remaining == 0 || toDiscard > 0 || !readWholeRecords(lastStart)) {
            if (drained || (remaining == 0 && toDiscard == 0 && window.unread() > 0)) {
                throw new IOException("its records do not end where it does");
            }
            drained = !open.pour(window);
        }
    }

    /** Returns false if it needs more bytes to read any. */
    private boolean readWholeRecords(int lastStart) {
        Window in = window;
        int before = remaining;
        int lastPrefix = drained ? in.filled - 1 : in.filled - LONGEST_PREFIX;
        block.makeRoom((int) Math.min(MAX_MESSAGES, (long) block.size + remaining));
        while (remaining > 0 && block.size < MAX_MESSAGES && in.at <= lastPrefix && in.at < lastStart) {
            int start = in.at;
            long length = in.varint();
            long recordEnd = in.at + length;
            in.at++;
            long timestamp = baseTimestamp + (in.varint() & timestampMask);
            long offset = baseOffset + in.varint();
            if (offset >= end) {
                reached = end;
                return true;
            }
            if (length > largestMessage) {
                passOver(offset, length, recordEnd - in.at);
                return true;
            }
            if (recordEnd > in.filled) {
                in.at = start;
                break;
            }
            add(offset, timestamp, (int) recordEnd);
        }
        return remaining < before;
    }

    private void add(long offset, long timestamp, int recordEnd) {
        Window in = window;
        int index = block.size;
        long keyLength = in.varint();
        block.keyStarts[index] = in.at;
        block.keyLengths[index] = (int) Math.max(-1, keyLength);
        in.at = skip(keyLength, recordEnd);
        long valueLength = in.varint();
        block.valueStarts[index] = in.at;
        block.valueLengths[index] = (int) Math.max(-1, valueLength);
        skip(valueLength, recordEnd);
        block.ends[index] = recordEnd;
        block.offsets[index] = offset;
        block.timestamps[index] = timestamp;
        // A message before the range is overwritten by the next. Only a range's first batch has any, so a branch
        // would be compiled as never taken, and the loop compiled again when it is.
        block.size = index + (int) ((reached - 1 - offset) >>> 63);
        reached = Math.max(reached, offset + 1);
        in.at = recordEnd;
        remaining--;
    }

    /** At least the number of headers follows a key or a value. */
    private int skip(long length, int recordEnd) {
        return (int) Objects.checkIndex(window.at + Math.max(0, length), (long) recordEnd);
    }

    private void passOver(long offset, long length, long rest) {
        if (offset >= reached) {
            oversized = new Oversized(offset, length);
            reached = offset + 1;
        }
        toDiscard = rest;
        remaining--;
    }

    private void closeInflow() throws IOException {
        Inflow open = inflow;
        inflow = null;
        if (open != null) {
            open.close();
        }
    }
}
