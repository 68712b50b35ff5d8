package dev.tidewater.files.internal;

/**
 * What the id of a file's split says, which is all that {@link Progress#compact} knows of the file.
 *
 * @param serial the file's number among all that the pipeline has taken on
 * @param end the offset at which the file is finished
 */
record SplitId(String name, long serial, long end, long modified, long arrived, long fingerprint) {
    static SplitId of(StoredFile file, long serial, long end) {
        return new SplitId(file.name(), serial, end, file.modified(), file.arrived(), file.fingerprint());
    }

    static SplitId parse(String id) {
        int mark = id.lastIndexOf('#');
        long[] numbers = Numbers.parse(id.substring(mark + 1));
        return new SplitId(id.substring(0, mark), numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]);
    }

    @Override
    public String toString() {
        return name + "#" + Numbers.join(serial, end, modified, arrived, fingerprint);
    }
}
