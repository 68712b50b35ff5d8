package dev.tidewater.parquet.internal;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.jspecify.annotations.Nullable;

/** A chunk's column index and offset index, by which readers skip pages. */
final class PageIndex {
    private static final int BOUND_LENGTH = 64;
    private static final int BYTES_PER_PAGE = 16;
    private static final byte[] NO_BOUND = {};

    private static final class Page {
        final int storedBytes;
        final int rows;
        final long nulls;
        final boolean allNull;
        final byte[] lower;
        final byte[] upper;

        Page(Summary page, int rows, byte[] lower, byte[] upper) {
            this.storedBytes = (int) page.storedBytes;
            this.rows = rows;
            this.nulls = page.nulls;
            this.allNull = page.nulls == page.values;
            this.lower = lower;
            this.upper = upper;
        }
    }

    private final Leaf leaf;
    private final List<Page> pages = new ArrayList<>();
    private boolean everyPageHasBounds;
    private long estimatedLength;

    PageIndex(Leaf leaf) {
        this.leaf = leaf;
        this.everyPageHasBounds = leaf.hasStatistics;
    }

    void add(Summary page, int rows) {
        byte[] lower = page.lowerBound(BOUND_LENGTH);
        byte[] upper = page.upperBound(BOUND_LENGTH);
        if (lower == null || upper == null) {
            everyPageHasBounds &= page.nulls == page.values;
            lower = NO_BOUND;
            upper = NO_BOUND;
        }
        pages.add(new Page(page, rows, lower, upper));
        estimatedLength += BYTES_PER_PAGE + lower.length + upper.length;
    }

    long estimatedLength() {
        return estimatedLength;
    }

    OffsetIndex offsetIndex(long firstPagePosition) {
        OffsetIndex index = new OffsetIndex();
        long position = firstPagePosition;
        long row = 0;
        for (Page page : pages) {
            index.addToPage_locations(new PageLocation(position, page.storedBytes, row));
            position += page.storedBytes;
            row += page.rows;
        }
        return index;
    }

    /** Returns null if a page has values but no bounds, which the format cannot express. */
    @Nullable
    ColumnIndex columnIndex() {
        if (!everyPageHasBounds) {
            return null;
        }
        ColumnIndex index = new ColumnIndex().setBoundary_order(order());
        for (Page page : pages) {
            index.addToNull_pages(page.allNull);
            index.addToNull_counts(page.nulls);
            index.addToMin_values(ByteBuffer.wrap(page.lower));
            index.addToMax_values(ByteBuffer.wrap(page.upper));
        }
        return index;
    }

    private BoundaryOrder order() {
        boolean ascending = true;
        boolean descending = true;
        Page previous = null;
        for (Page page : pages) {
            if (page.allNull) {
                continue;
            }
            if (previous != null) {
                int lower = leaf.compare(previous.lower, page.lower);
                int upper = leaf.compare(previous.upper, page.upper);
                ascending &= lower <= 0 && upper <= 0;
                descending &= lower >= 0 && upper >= 0;
            }
            previous = page;
        }
        if (ascending) {
            return BoundaryOrder.ASCENDING;
        }
        return descending ? BoundaryOrder.DESCENDING : BoundaryOrder.UNORDERED;
    }
}
