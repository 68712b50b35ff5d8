package dev.tidewater.parquet.internal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * One column's compressed pages in one row group. The first page with values tries a dictionary, which is kept if it
 * makes that page smaller, and used until it is full. Pages after that are PLAIN.
 */
final class Chunk {
    private static final int PAGE_HEAP_BYTES = 160;

    final Summary summary;
    final PageIndex index;
    /** Headers included, in the file's order once the chunk is finished. */
    final List<byte[]> pages = new ArrayList<>();

    @Nullable
    BloomFilterBuilder bloomFilter;

    private final Leaf leaf;
    private final Workspace workspace;
    private boolean mayStartDictionary;
    private @Nullable Dictionary dictionary;
    // The part of the dictionary that pages refer to; a page that overflowed it may have added more.
    private int usedEntries;
    private int usedEntryBytes;
    private int dictionaryPageLength;
    private int dictionaryEncodedPages;
    private int plainPages;
    private long plainBytes;
    private long uncompressedBytes;

    Chunk(Leaf leaf, Workspace workspace) {
        this.leaf = leaf;
        this.workspace = workspace;
        this.summary = new Summary(leaf);
        this.index = new PageIndex(leaf);
        this.mayStartDictionary = leaf.hasDictionary;
    }

    /** Encodes and compresses a page, and empties its levels and values. */
    void addPage(Levels levels, Values values, int rows, long pageBytes) throws IOException {
        Summary page = new Summary(leaf);
        page.values = levels.count();
        page.nulls = page.values - values.count;
        int entryBytesBefore = usedEntryBytes;
        Bytes body = workspace.page;
        body.size = 0;
        DataPageHeader data = new DataPageHeader(levels.count(), Encoding.PLAIN, Encoding.RLE, Encoding.RLE);
        PageHeader header = new PageHeader(PageType.DATA_PAGE, 0, 0).setData_page_header(data);
        levels.drainTo(workspace);
        byte[] sealed;
        if (appendIds(values, page)) {
            data.setEncoding(Encoding.PLAIN_DICTIONARY);
            sealed = seal(header, body.array, 0, body.size);
            dictionaryEncodedPages++;
        } else {
            sealed = sealPlain(header, values, page);
            plainPages++;
            // Closing takes the scratch buffers, so it waits until this page is out of them.
            closeDictionary();
        }
        keep(sealed, page, rows);
        plainBytes += pageBytes;
        leaf.history.pageStored(
                pageBytes,
                header.getCompressed_page_size()
                        + leaf.history.likelyDictionaryBytes(usedEntryBytes - entryBytesBefore));
        values.clear(workspace.usualCapacity());
    }

    /** Adds a page without levels, all of whose rows have this one value. So must those of every other page. */
    void addRun(Values value, int rows) throws IOException {
        if (dictionary == null) {
            dictionary = new BinaryDictionary();
            dictionary.encode(value, workspace.ints(1), Integer.MAX_VALUE);
            usedEntries = 1;
            usedEntryBytes = dictionary.entries.size;
        }
        Summary page = new Summary(leaf);
        page.values = rows;
        value.summarize(page);
        Bytes body = workspace.page;
        body.size = 0;
        int width = RunLengthEncoder.widthOf(0);
        body.write(width);
        RunLengthEncoder.run(0, rows, width, body);
        PageHeader header = new PageHeader(PageType.DATA_PAGE, 0, 0)
                .setData_page_header(new DataPageHeader(rows, Encoding.PLAIN_DICTIONARY, Encoding.RLE, Encoding.RLE));
        keep(seal(header, body.array, 0, body.size), page, rows);
        dictionaryEncodedPages++;
    }

    private void keep(byte[] sealed, Summary page, int rows) {
        pages.add(sealed);
        page.storedBytes = sealed.length;
        summary.add(page);
        index.add(page, rows);
    }

    // Appends the values to the workspace's page as dictionary ids, or leaves it as it was and returns false.
    private boolean appendIds(Values values, Summary page) {
        boolean isTrial = mayStartDictionary && values.count > 0;
        if (isTrial) {
            mayStartDictionary = false;
            dictionary = leaf.history.shouldTryDictionary(values.count) ? values.newDictionary() : null;
        }
        Dictionary current = dictionary;
        if (current == null) {
            return false;
        }
        Bytes body = workspace.page;
        int start = body.size;
        int[] ids = workspace.ints(values.count);
        boolean keep = current.encode(values, ids, workspace.settings.dictionaryBytes);
        if (keep) {
            int width = RunLengthEncoder.widthOf(current.count - 1);
            body.write(width);
            RunLengthEncoder.encode(ids, values.count, width, body);
            keep = !isTrial || (long) body.size - start + current.entries.size < values.length();
        }
        if (isTrial && keep) {
            leaf.history.dictionaryWon();
        } else if (isTrial) {
            leaf.history.dictionaryLost(values.count);
        }
        if (!keep) {
            body.size = start;
            return false;
        }
        usedEntries = current.count;
        usedEntryBytes = current.entries.size;
        if (values.count > 0) {
            current.summarize(values, ids, page);
        }
        return true;
    }

    private byte[] sealPlain(PageHeader header, Values values, Summary page) throws IOException {
        byte[] plain = values.plain.array;
        Bytes body = workspace.page;
        if (values.count == 0) {
            return seal(header, body.array, 0, body.size);
        }
        values.summarize(page);
        if (leaf.hasBloomFilter) {
            if (bloomFilter == null) {
                bloomFilter = new BloomFilterBuilder(leaf, workspace.settings);
            }
            bloomFilter.add(plain, Values.START, values.plain.size);
        }
        if (body.size <= Values.START) {
            int start = Values.START - body.size;
            System.arraycopy(body.array, 0, plain, start, body.size);
            return seal(header, plain, start, values.plain.size - start);
        }
        body.write(plain, Values.START, values.length());
        return seal(header, body.array, 0, body.size);
    }

    private byte[] seal(PageHeader header, byte[] body, int offset, int length) throws IOException {
        byte[] sealed = workspace.seal(header, body, offset, length, leaf.history.levelChoice(header));
        uncompressedBytes += sealed.length - header.getCompressed_page_size() + (long) length;
        return sealed;
    }

    private void closeDictionary() throws IOException {
        if (dictionary != null && usedEntries > 0) {
            byte[] entries = dictionary.entries.array;
            PageHeader header = new PageHeader(PageType.DICTIONARY_PAGE, 0, 0)
                    .setDictionary_page_header(new DictionaryPageHeader(usedEntries, Encoding.PLAIN_DICTIONARY));
            byte[] sealed = seal(header, entries, 0, usedEntryBytes);
            pages.add(0, sealed);
            dictionaryPageLength = sealed.length;
            summary.storedBytes += sealed.length;
            leaf.history.dictionaryStored(usedEntryBytes, sealed.length);
            if (bloomFilter != null) {
                bloomFilter.add(entries, 0, usedEntryBytes);
            }
        }
        dictionary = null;
    }

    void finish() throws IOException {
        closeDictionary();
    }

    /** Describes the finished chunk, as written at this position. */
    ColumnMetaData metadata(long position) {
        List<Encoding> encodings = new ArrayList<>(List.of(Encoding.RLE));
        ColumnMetaData metadata = new ColumnMetaData(
                leaf.physicalType,
                encodings,
                leaf.pathInFile,
                workspace.settings.codec,
                summary.values,
                uncompressedBytes,
                summary.storedBytes,
                position + dictionaryPageLength);
        if (dictionaryEncodedPages > 0) {
            encodings.add(Encoding.PLAIN_DICTIONARY);
            metadata.setDictionary_page_offset(position);
            metadata.addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN_DICTIONARY, 1));
            metadata.addToEncoding_stats(
                    new PageEncodingStats(PageType.DATA_PAGE, Encoding.PLAIN_DICTIONARY, dictionaryEncodedPages));
        }
        if (plainPages > 0) {
            encodings.add(Encoding.PLAIN);
            metadata.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, Encoding.PLAIN, plainPages));
        }
        return leaf.hasStatistics ? metadata.setStatistics(summary.toStatistics()) : metadata;
    }

    long plainBytes() {
        return plainBytes;
    }

    long estimatedLength() {
        return summary.storedBytes
                + index.estimatedLength()
                + (dictionary == null ? 0 : leaf.history.likelyDictionaryBytes(usedEntryBytes))
                + (bloomFilter == null ? 0 : bloomFilter.length());
    }

    long retainedBytes() {
        return summary.storedBytes
                + summary.boundBytes()
                + index.estimatedLength()
                + (long) PAGE_HEAP_BYTES * pages.size()
                + (dictionary == null ? 0 : dictionary.retainedBytes())
                + (bloomFilter == null ? 0 : bloomFilter.retainedBytes());
    }
}
