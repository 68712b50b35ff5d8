package dev.tidewater.parquet.internal;

/** What zstd's usual level would save over its fast one, on one kind of page of one column. It is sampled now and then. */
final class LevelChoice {
    private static final int PAGES_BETWEEN_SAMPLES = 128;
    private static final int SIZE_CHANGE_FOR_NEW_SAMPLE = 4;

    Zstandard.Effort fast = Zstandard.Effort.FAST;
    /** For pages that cannot afford the fast level. */
    Zstandard.Effort thorough = Zstandard.Effort.USUAL;
    /** The usual level's size over the fast level's. */
    double ratio = 1;
    /** What the fast level adds for each byte of input. */
    double lossPerByte;

    private int pagesUntilSample;
    private long sampledLength;

    /** Counts a page, and says whether to compress it at several levels. */
    boolean shouldSample(int length) {
        return --pagesUntilSample < 0 || length > sampledLength * SIZE_CHANGE_FOR_NEW_SAMPLE;
    }

    void sampled(int length, int fastSize, int usualSize) {
        ratio = (double) usualSize / fastSize;
        lossPerByte = (double) (fastSize - usualSize) / length;
        sampledLength = length;
        pagesUntilSample = PAGES_BETWEEN_SAMPLES;
    }
}
