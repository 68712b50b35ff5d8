package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.data.Checksum;

/** Where one run of a contender puts its rows. */
interface Destination {
    void create() throws Exception;

    /**
     * Checks that it holds exactly the expected rows, and returns the bytes that they take on disk.
     *
     * @throws IllegalStateException if it holds anything else
     */
    long check(Checksum expected) throws Exception;

    /** Removes what it has outside the run's directory. */
    default void delete() throws Exception {}

    /** What a contender needs to find it, if it is not in the run's catalog: a topic's name, a folder or a JDBC URL. */
    default String address() {
        return "";
    }

    static void require(Object table, String what, Object expected, Object found) {
        if (!expected.equals(found)) {
            throw new IllegalStateException(
                    "The table %s has the wrong %s: expected %s, found %s".formatted(table, what, expected, found));
        }
    }
}
