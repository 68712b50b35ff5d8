package dev.tidewater.examples;

import dev.tidewater.Catalog;
import dev.tidewater.Engine;
import dev.tidewater.Pipeline;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Csv;
import java.io.PrintStream;
import java.nio.file.Path;

/** CSV from a topic into a table in a REST catalog on S3, which is queried in SQL and then dumped to a second topic. */
final class Employees {
    private static final String TABLE = "demospace.employees";

    private Employees() {}

    static void run(Engine engine, Path directory, PrintStream out) {
        try (Servers servers = new Servers(out)) {
            Catalog lake = servers.restCatalog();
            Kafka kafka = servers.kafka();
            String source = directory.getFileName() + "-in";
            String copy = directory.getFileName() + "-dump";
            lake.dropTableIfExists(TABLE);
            kafka.produce(source, "0,Alice,0");

            Csv employee = Csv.of("id int, name string, department_id int");
            Pipeline load = Pipeline.named("load-employees")
                    .read(kafka.topic(source).format(employee))
                    .write(lake.table(TABLE));
            Pipeline dump = Pipeline.named("dump-employees")
                    .read(lake.table(TABLE))
                    .write(kafka.topic(copy).format(employee));

            out.printf("%n%s%n%n", load);
            engine.run(load);
            dump.show(10, out);
            Host.find().query("lake", lake, "SELECT id, name, department_id FROM lake." + TABLE, out);

            out.printf("%n%s%n", dump);
            engine.run(dump);
            Console.tail(kafka, copy, out);
        }
    }
}
