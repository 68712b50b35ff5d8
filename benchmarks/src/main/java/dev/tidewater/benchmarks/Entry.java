package dev.tidewater.benchmarks;

/** A program and its work. Races that have the same entry share its times. */
record Entry(Work work, Contender contender) {
    /** Its two columns in a file of results. */
    String key() {
        return work + "," + contender;
    }

    String fileName() {
        return key().replaceAll("[ ,]", "_");
    }
}
