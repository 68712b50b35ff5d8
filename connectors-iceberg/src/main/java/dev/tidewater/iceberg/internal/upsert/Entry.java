package dev.tidewater.iceberg.internal.upsert;

/** What the index knows of a key. It is filled again and again, and is valid until the index next changes. */
final class Entry {
    static final long NOWHERE = -1;

    /** The ordering value of the row; or with no row, of the delete that removed it. */
    final Slice order = new Slice();

    /** A {@linkplain LiveFile#place place}, whose row may since have been deleted. */
    long place = NOWHERE;

    /** How many more rows other writers have given the key. Each has an entry of its own. */
    int duplicates;

    Entry set(long newPlace, Slice newOrder, int newDuplicates) {
        place = newPlace;
        order.view(newOrder);
        duplicates = newDuplicates;
        return this;
    }

    void clear() {
        place = NOWHERE;
        order.clear();
        duplicates = 0;
    }

    boolean isEmpty() {
        return place == NOWHERE && duplicates == 0 && order.isMissing();
    }
}
