package dev.tidewater.parquet.internal;

import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;

/** What a column's pages have shown so far, across the row groups and files of one factory. */
final class ColumnHistory {
    private static final int MAX_CHUNKS_SKIPPED = 16;

    private final LevelChoice plainPages = new LevelChoice();
    private final LevelChoice idPages = new LevelChoice();
    private final LevelChoice dictionaryPages = new LevelChoice();
    private int valuesAtLoss;
    private int chunksToSkip;
    private int chunksAfterNextLoss;
    // Decaying sums, from a guess that any real page outweighs.
    private double plainBytes = 2;
    private double storedBytes = 1;
    private double dictionaryRatio = 0.5;

    LevelChoice levelChoice(PageHeader page) {
        if (page.isSetDictionary_page_header()) {
            return dictionaryPages;
        }
        return page.data_page_header.encoding == Encoding.PLAIN ? plainPages : idPages;
    }

    /** Whether to try a dictionary on a chunk's first values. A loss on far fewer values says nothing about these. */
    boolean shouldTryDictionary(int values) {
        if (chunksToSkip == 0 || values / 2 > valuesAtLoss) {
            return true;
        }
        chunksToSkip--;
        return false;
    }

    void dictionaryWon() {
        chunksToSkip = 0;
        chunksAfterNextLoss = 0;
    }

    void dictionaryLost(int values) {
        valuesAtLoss = values;
        chunksToSkip = chunksAfterNextLoss;
        chunksAfterNextLoss = Math.min(MAX_CHUNKS_SKIPPED, 2 * chunksAfterNextLoss + 1);
    }

    /** Notes what a page came to, with what it added to the dictionary. */
    void pageStored(long plain, long stored) {
        plainBytes = plainBytes / 2 + plain;
        storedBytes = storedBytes / 2 + stored;
    }

    /** What an unfinished page of this size is likely to come to. */
    long likelyStoredBytes(long plain) {
        return (long) (plain * storedBytes / plainBytes);
    }

    void dictionaryStored(int plain, int stored) {
        dictionaryRatio = Math.min(1, (double) stored / plain);
    }

    long likelyDictionaryBytes(int plain) {
        return (long) (plain * dictionaryRatio);
    }
}
