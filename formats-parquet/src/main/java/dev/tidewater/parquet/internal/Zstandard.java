package dev.tidewater.parquet.internal;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;

/**
 * Compresses all pages with one native zstd context.
 *
 * <p>Where the table names no level, the aim is the speed of level 1 in files no larger than other writers get from
 * level 3. Level 1 is the smaller on ids and many numbers, and the larger on prose. So what it saves on some pages is
 * credit to spend on others, and a page that the credit does not cover gets level 3.
 */
final class Zstandard implements Compressor {
    /** Stands for the level of a table that names none. */
    static final int AUTOMATIC = Integer.MIN_VALUE;

    private static final int FAST = 1;
    private static final int USUAL = 3;
    // Samples are inexact, so losses are charged at a premium.
    private static final double LOSS_WEIGHT = 1.5;
    // Keeps savings from long ago from paying for a whole file.
    private static final double MAX_CREDIT_BYTES = 1 << 20;

    private final ZstdCompressCtx context = new ZstdCompressCtx();
    private final int level;
    private double creditBytes;

    Zstandard(int level) {
        this.level = level;
    }

    @Override
    public void compress(byte[] source, int offset, int length, LevelChoice choice, Bytes out) {
        if (level != AUTOMATIC) {
            compressAt(level, source, offset, length, out);
        } else if (choice.shouldSample(length)) {
            sample(source, offset, length, choice, out);
        } else if (choice.ratio >= 1 || creditBytes >= length * choice.lossPerByte * LOSS_WEIGHT) {
            settle(compressAt(FAST, source, offset, length, out) * (choice.ratio - 1));
        } else {
            compressAt(USUAL, source, offset, length, out);
        }
    }

    // Keeps the smaller of the two results.
    private void sample(byte[] source, int offset, int length, LevelChoice choice, Bytes out) {
        int start = out.size;
        int fast = compressAt(FAST, source, offset, length, out);
        int usual = compressAt(USUAL, source, offset, length, out);
        choice.sampled(length, fast, usual);
        if (usual < fast) {
            System.arraycopy(out.array, start + fast, out.array, start, usual);
        }
        out.size = start + Math.min(fast, usual);
        settle(usual - Math.min(fast, usual));
    }

    private void settle(double savedBytes) {
        creditBytes =
                Math.min(MAX_CREDIT_BYTES, creditBytes + (savedBytes < 0 ? savedBytes * LOSS_WEIGHT : savedBytes));
    }

    private int compressAt(int chosenLevel, byte[] source, int offset, int length, Bytes out) {
        byte[] target = out.reserve(Zstd.compressBound(length));
        context.setLevel(chosenLevel);
        int size = context.compressByteArray(target, out.size, target.length - out.size, source, offset, length);
        out.size += size;
        return size;
    }

    @Override
    public void close() {
        context.close();
    }
}
