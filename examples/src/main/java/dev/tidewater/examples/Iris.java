package dev.tidewater.examples;

import dev.tidewater.Catalog;
import dev.tidewater.Engine;
import dev.tidewater.Lookup;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.files.FileSet;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.singlestore.SingleStore;
import dev.tidewater.text.Csv;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** Flower measurements from a CSV file into the lake, one species of them on to SingleStore, and a join of the two. */
final class Iris {
    private static final List<String> SPECIES = List.of("Iris-setosa", "Iris-versicolor", "Iris-virginica");
    private static final int FLOWERS_PER_SPECIES = 50;
    private static final int ROWS_SHOWN = 5;
    private static final String JOIN = "SELECT l.species, COUNT(*) FROM lake.db.iris l"
            + " JOIN (SELECT DISTINCT * FROM virginica) v ON l.species = v.species"
            + " AND l.sepal_length = v.sepal_length AND l.sepal_width = v.sepal_width"
            + " AND l.petal_length = v.petal_length AND l.petal_width = v.petal_width GROUP BY l.species";

    private Iris() {}

    static void run(Engine engine, Path directory, PrintStream out) throws IOException {
        String csv = Environment.optional("IRIS_CSV").orElse(null);
        try (Servers servers = new Servers(out)) {
            Catalog lake = IcebergCatalog.local(directory.resolve("warehouse"));
            SingleStore store = servers.singleStore();

            Pipeline load = Pipeline.named("iris")
                    .read(FileSet.at(csv == null ? generate(directory) : csv).format(Csv.withHeader()))
                    .write(lake.table("db.iris").partitionedBy("species").overwrite());
            Pipeline virginica = Pipeline.named("virginica")
                    .read(lake.table("db.iris"))
                    .filter("species = 'Iris-virginica'")
                    .write(store.table("iris_db.iris").overwrite());

            // Both overwrite, so a second run changes nothing.
            for (String run : List.of("first", "second")) {
                engine.run(load);
                engine.run(virginica);
                out.printf("%nAfter the %s run, the lake has these files:%n", run);
                Pipeline.named("files")
                        .read(lake.table("db.iris").files())
                        .select("partition.species", "record_count", "file_size_in_bytes")
                        .show(ROWS_SHOWN, out);
                store.query("SELECT COUNT(*) AS rows_in_singlestore FROM iris_db.iris")
                        .show(1, out);
            }

            out.printf("%n%s%n", load);
            lake.table("db.iris").show(ROWS_SHOWN, out);
            out.printf("%n%s%n", virginica);
            store.table("iris_db.iris").show(ROWS_SHOWN, out);

            Source means = store.query("SELECT species, AVG(petal_length) AS mean FROM iris_db.iris GROUP BY species");
            Pipeline join = Pipeline.named("join")
                    .read(lake.table("db.iris"))
                    .lookup(Lookup.in(means).on("species").inner())
                    .select("species", "petal_length", "round(petal_length - mean, 3) AS above_mean")
                    .write(store.table("iris_db.joined"));
            store.dropTableIfExists("iris_db.joined");
            out.printf(
                    "%n%s%nThe lookup matched %d flowers.%n",
                    join, engine.run(join).rowsWritten());
            store.table("iris_db.joined").show(ROWS_SHOWN, out);
            Host.find().query("lake", lake, Map.of("virginica", store.table("iris_db.iris")), JOIN, out);
        }
    }

    /** Makes up measurements, in which each species is larger than the one before. */
    private static String generate(Path directory) throws IOException {
        Random random = new Random(1);
        List<String> lines = new ArrayList<>(List.of("sepal_length,sepal_width,petal_length,petal_width,species"));
        for (int size = 0; size < SPECIES.size(); size++) {
            for (int flower = 0; flower < FLOWERS_PER_SPECIES; flower++) {
                lines.add(String.format(
                        Locale.ROOT,
                        "%.1f,%.1f,%.1f,%.1f,%s",
                        4.5 + 0.8 * size + random.nextDouble(),
                        2.5 + random.nextDouble(),
                        1 + 2 * size + random.nextDouble(),
                        0.1 + 0.8 * size + random.nextDouble() / 2,
                        SPECIES.get(size)));
            }
        }
        return Files.write(directory.resolve("iris.csv"), lines).toString();
    }
}
