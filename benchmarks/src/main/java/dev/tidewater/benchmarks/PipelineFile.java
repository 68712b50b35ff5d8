package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.contender.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The main job, as the command line takes it. */
final class PipelineFile {
    private static final String YAML = """
            name: %s
            source:
              kafka:
                servers: %s
                topic: %s
                format:
                  json:
                    columns: %s
            sink:
              iceberg:
                catalog:
                  local: %s
                table: %s
            """;

    private PipelineFile() {}

    /** Writes it into the workload's directory. */
    static Path write(Workload workload) throws IOException {
        String yaml = YAML.formatted(
                workload.job(),
                quoted(workload.servers()),
                workload.input(),
                quoted(workload.columns()),
                quoted(workload.directory().toString()),
                Workload.TABLE);
        if (!workload.partitioning().isEmpty()) {
            yaml += "    partitioned-by: " + quoted(workload.partitioning()) + "\n";
        }
        return Files.writeString(workload.directory().resolve("pipeline.yaml"), yaml);
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
