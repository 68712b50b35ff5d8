package dev.tidewater.iceberg.internal.upsert;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.SeekableInputStream;

/** Reads the changes of a commit in the order in which they apply: by split, and then by offset. */
final class ChangeReader {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,19}");
    private static final int NUMBER_DIGITS = 19;

    private ChangeReader() {}

    /** Takes blocks. */
    interface Visitor {
        void visit(StagedChanges from, String split, ChangeBlock block);
    }

    private record Item(StagedChanges from, StagedChanges.Block block, String sortKey) {}

    static void read(List<StagedChanges> staged, FileIO io, Visitor visitor) {
        List<Item> items = new ArrayList<>();
        for (StagedChanges changes : staged) {
            changes.blocks.forEach(block -> items.add(new Item(changes, block, sortKey(block.split()))));
        }
        items.sort(Comparator.comparing(Item::sortKey)
                .thenComparing(item -> item.block.split())
                .thenComparingLong(item -> item.block.firstOffset()));
        for (Item item : items) {
            visitor.visit(item.from, item.block.split(), ChangeBlock.decode(bytes(item, io), item.from.fileSchema));
        }
    }

    /** Numbers sort by value, so that orders-10 follows orders-9. */
    private static String sortKey(String split) {
        return NUMBER.matcher(split)
                .replaceAll(number -> "0".repeat(NUMBER_DIGITS - number.group().length()) + number.group());
    }

    private static byte[] bytes(Item item, FileIO io) {
        int length = item.block.length();
        String location = item.from.location;
        if (location == null) {
            int start = (int) item.block.start();
            return Arrays.copyOfRange(item.from.inline, start, start + length);
        }
        byte[] bytes = new byte[length];
        try (SeekableInputStream stream = io.newInputFile(location).newStream()) {
            stream.seek(item.block.start());
            IOUtil.readFully(stream, bytes, 0, length);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + location, e);
        }
    }
}
