package dev.tidewater.text.internal;

/** Cuts a file's text into pieces, each of which is one record or holds none. */
interface Framing {
    /** What {@link #end} returns when the piece goes on past the limit. */
    int INCOMPLETE = -1;

    /** Returns the end of the piece that starts here, which includes its line break. */
    int end(byte[] bytes, int from, int limit);

    /** Whether a piece is a record. It is asked once of each piece, in order. */
    boolean isRecord(byte[] bytes, int from, int to);

    /** Whether a record that has these bytes in it surely ends at the next line break. */
    default boolean endsWithItsLine(byte[] bytes, int from, int to) {
        return false;
    }

    /** Checks that the file may end after the last piece. */
    default void checkEnd() {}
}
