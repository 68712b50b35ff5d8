package dev.tidewater.iceberg.internal.upsert;

/** A Bloom filter over the hashes of the keys on disk, which spares a new key the look-up. A key's bits share a word. */
final class KeyFilter {
    private static final int KEYS_PER_WORD = 5;
    private static final int MAX_WORDS = 1 << 28;

    private final long[] words;

    /** With room for this many keys, as far as the bytes allow. More keys only make it say "perhaps" more often. */
    KeyFilter(long keys, long maxBytes) {
        words = new long[(int) Math.max(1, Math.min(MAX_WORDS, Math.min(keys / KEYS_PER_WORD, maxBytes / Long.BYTES)))];
    }

    long capacity() {
        return (long) words.length * KEYS_PER_WORD;
    }

    long bytes() {
        return (long) words.length * Long.BYTES;
    }

    void add(int hash) {
        words[word(hash)] |= bits(hash);
    }

    boolean mayHave(int hash) {
        return (~words[word(hash)] & bits(hash)) == 0;
    }

    private int word(int hash) {
        return (int) (Integer.toUnsignedLong(hash) * words.length >>> Integer.SIZE);
    }

    // A shift uses only the low six bits of its distance.
    private static long bits(int hash) {
        int mixed = (int) (hash * 0x9E3779B97F4A7C15L >>> 40);
        return 1L << mixed | 1L << (mixed >>> 6) | 1L << (mixed >>> 12) | 1L << (mixed >>> 18);
    }
}
