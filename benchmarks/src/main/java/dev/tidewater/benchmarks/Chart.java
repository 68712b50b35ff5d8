package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.Race.Kind;
import dev.tidewater.benchmarks.Ranking.Standing;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Draws the main job's wall times and the ranked ratios as an SVG. It has its own background, so it suits any page. */
final class Chart {
    private static final int WIDTH = 760;
    private static final int LEFT = 220;
    private static final int LONGEST_BAR = 440;
    private static final int ROW = 18;
    private static final String STYLE = "text{font:12px sans-serif;fill:#1f2328}.title{font-weight:bold;font-size:13px}"
            + ".page{fill:#fff}.ours{fill:#2f81f7}.peer{fill:#8c959f}.miss{fill:#db6d28}line{stroke:#1f2328}"
            + "@media(prefers-color-scheme:dark){.page{fill:#0d1117}text{fill:#e6edf3}line{stroke:#e6edf3}}";

    private final StringBuilder body = new StringBuilder();
    private int y;

    /** The mark is drawn across the bar's row, unless it is {@link Race#NO_TARGET}. */
    private record Bar(String label, double value, String style, double mark) {}

    private Chart() {}

    static String draw(Race main, Results results, Ranking ranking) {
        List<Bar> times = main.allEntries()
                .flatMap(entry -> results.latest(entry).map(time -> barOf(entry.contender(), time)).stream())
                .sorted(Comparator.comparingDouble(Bar::value))
                .toList();
        List<Bar> ratios = ranking.standings().stream()
                .filter(standing -> standing.goal().kind() == Kind.FASTER)
                .map(Chart::barOf)
                .toList();
        if (ratios.isEmpty()) {
            throw new IllegalArgumentException("The results hold no race at this scale, so there is nothing to draw");
        }
        Chart chart = new Chart();
        chart.panel(
                format(
                        "Kafka to Iceberg, %,d JSON messages: wall time of the whole process",
                        main.ours().work().messages()),
                times,
                "%.1f s");
        chart.panel(
                "Times as fast as the best peer, worst first. A line marks the target; orange misses it",
                ratios,
                "%.2fx");
        return format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" role="img">
                <title>Tidewater against its peers</title>
                <style>%3$s</style>
                <rect class="page" width="%1$d" height="%2$d" rx="6"/>
                %4$s</svg>
                """, WIDTH, chart.y + ROW, STYLE, chart.body);
    }

    private static Bar barOf(Contender contender, Results.Time time) {
        String label = contender.equals(Contender.FETCH) ? "fetch only (the floor)" : contender.name();
        return new Bar(label, time.seconds(), contender.isOurs() ? "ours" : "peer", Race.NO_TARGET);
    }

    private static Bar barOf(Standing standing) {
        return new Bar(
                standing.race().name() + " vs " + standing.rivalName(),
                standing.ratio(),
                standing.misses() ? "miss" : "ours",
                standing.goal().target());
    }

    private void panel(String title, List<Bar> bars, String valueFormat) {
        y += 2 * ROW;
        body.append(format("<text class=\"title\" x=\"16\" y=\"%d\">%s</text>\n", y - 8, title));
        double largest = bars.stream().mapToDouble(Chart::reach).max().orElse(1);
        double unit = LONGEST_BAR / largest;
        for (Bar bar : bars) {
            body.append(format("<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>", LEFT - 8, y + 11, bar.label));
            body.append(format(
                    "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"13\"/>",
                    bar.style, LEFT, y, bar.value * unit));
            if (!Double.isNaN(bar.mark)) {
                body.append(format(
                        "<line x1=\"%1$.1f\" x2=\"%1$.1f\" y1=\"%2$d\" y2=\"%3$d\"/>",
                        LEFT + bar.mark * unit, y - 2, y + 15));
            }
            body.append(format(
                    "<text x=\"%.1f\" y=\"%d\">%s</text>\n",
                    LEFT + reach(bar) * unit + 6, y + 11, format(valueFormat, bar.value)));
            y += ROW;
        }
    }

    private static double reach(Bar bar) {
        return bar.mark > bar.value ? bar.mark : bar.value;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
