package dev.tidewater.benchmarks;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Prints each result as it comes, and then the medians, with ratios to those of the first contender. */
final class Report {
    private static final double MEGABYTE = 1e6;

    private final PrintStream out;
    private final Map<String, List<Result>> results = new LinkedHashMap<>();

    private record Result(double wall, double cpu, double residentMegabytes, double writtenMegabytes) {}

    Report(PrintStream out) {
        this.out = out;
    }

    void add(String contender, Cost cost, long writtenBytes) {
        Result result = new Result(
                cost.wallSeconds(), cost.cpuSeconds(), cost.peakResidentBytes() / MEGABYTE, writtenBytes / MEGABYTE);
        if (results.isEmpty()) {
            out.println(heading("Round"));
        }
        List<Result> rounds = results.computeIfAbsent(contender, name -> new ArrayList<>());
        rounds.add(result);
        out.println(row(rounds.size() + " " + contender, result));
    }

    void printMedians() {
        if (results.isEmpty()) {
            return;
        }
        String first = results.keySet().iterator().next();
        Result base = medians(results.values().iterator().next());
        out.printf("%n%s %18s %18s%n", heading("Median"), "Wall / " + first, "CPU / " + first);
        results.forEach((contender, rounds) -> {
            Result median = medians(rounds);
            out.printf(
                    Locale.ROOT,
                    "%s %17.2fx %17.2fx%n",
                    row(contender, median),
                    median.wall / base.wall,
                    median.cpu / base.cpu);
        });
        results.forEach(this::printAgainstTidewaterOn);
    }

    /** Compares an engine's own job with Tidewater on that engine, if both ran. */
    private void printAgainstTidewaterOn(String engine, List<Result> rounds) {
        String hosted = "tidewater-" + engine;
        List<Result> hostedRounds = results.get(hosted);
        if (hostedRounds != null) {
            Result own = medians(rounds);
            Result ours = medians(hostedRounds);
            out.printf(
                    Locale.ROOT,
                    "%n%s / %s: %.2fx wall, %.2fx CPU%n",
                    engine,
                    hosted,
                    own.wall / ours.wall,
                    own.cpu / ours.cpu);
        }
    }

    private static String heading(String label) {
        return "%-20s %8s %8s %13s %12s".formatted(label, "Wall, s", "CPU, s", "Peak RSS, MB", "Written, MB");
    }

    private static String row(String label, Result result) {
        return String.format(
                Locale.ROOT,
                "%-20s %8.2f %8.2f %13.0f %12.1f",
                label,
                result.wall,
                result.cpu,
                result.residentMegabytes,
                result.writtenMegabytes);
    }

    private static Result medians(List<Result> rounds) {
        return new Result(
                median(rounds, Result::wall),
                median(rounds, Result::cpu),
                median(rounds, Result::residentMegabytes),
                median(rounds, Result::writtenMegabytes));
    }

    private static double median(List<Result> rounds, ToDoubleFunction<Result> measure) {
        double[] sorted = rounds.stream().mapToDouble(measure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
