package dev.tidewater.parquet.internal;

import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** The compressor and scratch space that one thread's files share. No content outlives the call that put it there. */
public final class Workspace {
    final Settings settings;
    /** A page before compression. */
    final Bytes page = new Bytes();
    /** Small pieces of a file, gathered into one write. */
    final Bytes output = new Bytes();

    private final Bytes header = new Bytes();
    private final Bytes compressed = new Bytes();
    private final CRC32 checksum = new CRC32();
    private final Compressor compressor;
    private int[] ints = {};

    /** Creates the compressor; the buffers grow on demand. */
    public Workspace(Settings settings) {
        this.settings = settings;
        this.compressor = Compressor.of(settings);
    }

    /** An array for this many levels or ids, with room for {@link RunLengthEncoder} to pad the last group. */
    int[] ints(int count) {
        if (ints.length < count + RunLengthEncoder.GROUP) {
            ints = new int[Math.max(count + RunLengthEncoder.GROUP, ints.length * 3 / 2)];
        }
        return ints;
    }

    /** The most that a page buffer should keep between pages. */
    long usualCapacity() {
        return 2L * Math.max(settings.pageLimit(1), settings.dictionaryBytes) + 1024;
    }

    /** Compresses a page's body, fills in the header's sizes and checksum, and returns the two as the file has them. */
    byte[] seal(PageHeader pageHeader, byte[] body, int offset, int length, LevelChoice choice) throws IOException {
        compressed.size = 0;
        compressor.compress(body, offset, length, choice, compressed);
        checksum.reset();
        checksum.update(compressed.array, 0, compressed.size);
        pageHeader.setUncompressed_page_size(length);
        pageHeader.setCompressed_page_size(compressed.size);
        pageHeader.setCrc((int) checksum.getValue());
        header.size = 0;
        Util.writePageHeader(pageHeader, header);
        byte[] sealed = Arrays.copyOf(header.array, header.size + compressed.size);
        System.arraycopy(compressed.array, 0, sealed, header.size, compressed.size);
        compressed.reset(usualCapacity());
        page.reset(usualCapacity());
        return sealed;
    }

    /** Frees the compressor. */
    public void close() {
        compressor.close();
    }
}
