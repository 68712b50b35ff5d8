package dev.tidewater.benchmarks;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A CSV file that gains a line for each checked run. Lines of one call of the benchmarks have the same session. */
final class Results {
    private static final String HEADER = "session,work,contender,wall_s,cpu_s,peak_rss_mb,written_mb";
    private static final double MEGABYTE = 1e6;

    private final Path file;
    private final List<Line> lines = new ArrayList<>();

    /** The median wall time of an entry's rounds in a session. */
    record Time(String session, double seconds) {}

    private record Line(String session, String key, double seconds) {
        static Line parse(String text) {
            String[] cells = text.split(",", -1);
            return new Line(cells[0], cells[1] + "," + cells[2], Double.parseDouble(cells[3]));
        }
    }

    /** Creates the file if need be. */
    Results(Path file) throws IOException {
        this.file = file;
        if (Files.notExists(file)) {
            Files.createDirectories(file.toAbsolutePath().getParent());
            Files.write(file, List.of(HEADER));
        }
        List<String> stored = Files.readAllLines(file);
        if (stored.indexOf(HEADER) != 0) {
            throw new IllegalArgumentException(file + " is no file of results: it does not start with " + HEADER);
        }
        stored.stream().skip(1).filter(text -> !text.isBlank()).map(Line::parse).forEach(lines::add);
    }

    void add(String session, Entry entry, Cost cost, long writtenBytes) throws IOException {
        String text = String.format(
                Locale.ROOT,
                "%s,%s,%.2f,%.2f,%.0f,%.1f",
                session,
                entry.key(),
                cost.wallSeconds(),
                cost.cpuSeconds(),
                cost.peakResidentBytes() / MEGABYTE,
                writtenBytes / MEGABYTE);
        Files.write(file, List.of(text), APPEND);
        lines.add(Line.parse(text));
    }

    /** From the last session that has the entry, so that times from before a change do not count. */
    Optional<Time> latest(Entry entry) {
        String key = entry.key();
        List<Line> own = lines.stream().filter(line -> line.key.equals(key)).toList();
        if (own.isEmpty()) {
            return Optional.empty();
        }
        String session = own.get(own.size() - 1).session;
        double[] sorted = own.stream()
                .filter(line -> line.session.equals(session))
                .mapToDouble(Line::seconds)
                .sorted()
                .toArray();
        return Optional.of(new Time(session, (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2));
    }
}
