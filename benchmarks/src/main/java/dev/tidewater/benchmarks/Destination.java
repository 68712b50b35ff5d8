package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.data.Checksum;

/** Where one run of a contender puts its rows. */
interface Destination {
    void create();

    /**
     * Checks that it holds exactly the expected rows, and returns the bytes that they take on disk.
     *
     * @throws IllegalStateException if it holds anything else
     */
    long check(Checksum expected) throws Exception;

    void delete() throws Exception;
}
