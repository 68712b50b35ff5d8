package dev.tidewater.parquet.internal;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Compresses all pages with one native zstd context.
 *
 * <p>Where the table names no level, the aim is the speed of level 1 in files no larger than other writers get from
 * level 3. Level 1 is the smaller on ids and many numbers, and the larger on prose. So what it saves on some pages is
 * credit to spend on others. A page that the credit does not cover gets level 3, or level 2 where that comes close.
 */
final class Zstandard implements Compressor {
    /** Stands for the level of a table that names none. */
    static final int AUTOMATIC = Integer.MIN_VALUE;

    // How much larger than level 3 a page of level 2 may be. It takes a third less time.
    private static final double CLOSE_ENOUGH = 1.04;
    // Spark 3.5 brings a zstd-jni from before this setting.
    private static final boolean CAN_SIZE_TABLE = canSizeTable();
    // Samples are inexact, so losses are charged at a premium.
    private static final double LOSS_WEIGHT = 1.5;
    // Keeps savings from long ago from paying for a whole file.
    private static final double MAX_CREDIT_BYTES = 1 << 20;

    private final ZstdCompressCtx context = new ZstdCompressCtx();
    private final @Nullable Effort named;
    private double creditBytes;

    /** A level, and the bits that index the table in which zstd looks for repeats, or zero for the level's own. */
    record Effort(int level, int tableBits) {
        /** Random ids and numbers have only chance repeats, which take time to find and save nothing. */
        static final Effort HASTY = new Effort(1, 8);

        static final Effort FAST = new Effort(1, 0);
        static final Effort MIDDLE = new Effort(2, 0);
        static final Effort USUAL = new Effort(3, 0);
    }

    Zstandard(int level) {
        this.named = level == AUTOMATIC ? null : new Effort(level, 0);
    }

    @Override
    public void compress(byte[] source, int offset, int length, LevelChoice choice, Bytes out) {
        if (named != null) {
            compressAt(named, source, offset, length, out);
        } else if (choice.shouldSample(length)) {
            sample(source, offset, length, choice, out);
        } else if (choice.ratio >= 1 || creditBytes >= length * choice.lossPerByte * LOSS_WEIGHT) {
            settle(compressAt(choice.fast, source, offset, length, out) * (choice.ratio - 1));
        } else {
            compressAt(choice.thorough, source, offset, length, out);
        }
    }

    // Keeps the smallest of the results.
    private void sample(byte[] source, int offset, int length, LevelChoice choice, Bytes out) {
        int start = out.size;
        int usual = compressAt(Effort.USUAL, source, offset, length, out);
        int fast = compete(Effort.FAST, source, offset, length, start, out);
        choice.fast = Effort.FAST;
        if (fast > usual) {
            int middle = compete(Effort.MIDDLE, source, offset, length, start, out);
            choice.thorough = middle <= usual * CLOSE_ENOUGH ? Effort.MIDDLE : Effort.USUAL;
        }
        if (fast <= usual * CLOSE_ENOUGH) {
            int hasty = compete(Effort.HASTY, source, offset, length, start, out);
            if (hasty <= Math.max(fast, usual)) {
                choice.fast = Effort.HASTY;
                fast = hasty;
            }
        }
        choice.sampled(length, fast, usual);
        settle(usual - (out.size - start));
    }

    // Replaces the result that begins at the start, if this effort gives a smaller one.
    private int compete(Effort effort, byte[] source, int offset, int length, int start, Bytes out) {
        int end = out.size;
        int size = compressAt(effort, source, offset, length, out);
        if (size < end - start) {
            System.arraycopy(out.array, end, out.array, start, size);
        }
        out.size = Math.min(end, start + size);
        return size;
    }

    private void settle(double savedBytes) {
        creditBytes =
                Math.min(MAX_CREDIT_BYTES, creditBytes + (savedBytes < 0 ? savedBytes * LOSS_WEIGHT : savedBytes));
    }

    private int compressAt(Effort effort, byte[] source, int offset, int length, Bytes out) {
        byte[] target = out.reserve(Zstd.compressBound(length));
        context.setLevel(effort.level);
        if (CAN_SIZE_TABLE) {
            context.setHashLog(effort.tableBits);
        }
        int size = context.compressByteArray(target, out.size, target.length - out.size, source, offset, length);
        out.size += size;
        return size;
    }

    private static boolean canSizeTable() {
        return Arrays.stream(ZstdCompressCtx.class.getMethods())
                .anyMatch(method -> method.getName().equals("setHashLog"));
    }

    @Override
    public void close() {
        context.close();
    }
}
