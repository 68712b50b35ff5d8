package dev.tidewater.benchmarks.load;

/** A gauge's value, so many seconds after the pipeline's start. It passes between processes as a line of text. */
record Reading(double seconds, Gauge gauge, double value) {
    static Reading parse(String line) {
        String[] parts = line.split(" ", -1);
        return new Reading(Double.parseDouble(parts[0]), Gauge.valueOf(parts[1]), Double.parseDouble(parts[2]));
    }

    String line() {
        return seconds + " " + gauge + " " + value + "\n";
    }
}
