package dev.tidewater.benchmarks.load;

import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.LocalRestCatalog;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs {@link Simulation}s against Iceberg's REST catalog, and prints their figures side by side, in Markdown. */
public final class Scale {
    private static final int TASKS = 1_000;

    private Scale() {}

    /** Takes {@code --tasks}, {@code --splits}, {@code --partitions} and {@code --commits}. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Options options = Options.parse(arguments, "--tasks", "--splits", "--partitions", "--commits");
        int tasks = options.number("--tasks", TASKS);
        int chosen = options.number("--partitions", 0);
        List<Simulation.Shape> shapes = new ArrayList<>();
        for (int partitions : chosen > 0 ? List.of(chosen) : List.of(1, 30, 1_000)) {
            // Enough for the history to reach its ceiling, for one pass of maintenance, or for a million files.
            int commits = partitions == 1 ? 200 : Math.max(1, Math.min(20, 1_000 / partitions));
            shapes.add(new Simulation.Shape(
                    tasks, options.number("--splits", tasks), partitions, options.number("--commits", commits)));
        }
        System.out.println(run(shapes));
    }

    static String run(List<Simulation.Shape> shapes) throws IOException, ClassNotFoundException {
        Map<String, String> rows = new LinkedHashMap<>();
        StringBuilder table = new StringBuilder("| Table partitions in each task |");
        try (LocalRestCatalog rest = LocalRestCatalog.start();
                Meter meter = new Meter(URI.create(rest.uri()))) {
            IcebergCatalog lake = IcebergCatalog.of("lake", Map.of("type", "rest", "uri", meter.uri()));
            for (Simulation.Shape shape : shapes) {
                table.append(' ').append(shape.partitions()).append(" |");
                new Simulation(lake, meter, shape)
                        .run()
                        .forEach((title, figure) -> rows.merge(title, " " + figure + " |", String::concat));
            }
        }
        table.append('\n').append("|---".repeat(shapes.size() + 1)).append('|');
        rows.forEach((title, figures) ->
                table.append("\n| ").append(title).append(" |").append(figures));
        return table.toString();
    }
}
