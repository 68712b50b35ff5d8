package dev.tidewater.benchmarks.load;

import dev.tidewater.benchmarks.contender.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

/** Has the server load the files one after another, as it would a single file. */
public final class SerialLoad {
    private SerialLoad() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) throws IOException {
        Workload workload = Workload.fromArguments(args);
        files(workload).forEach(file -> load(workload, file));
    }

    static List<Path> files(Workload workload) throws IOException {
        try (Stream<Path> files = Files.list(Path.of(workload.input()))) {
            return files.sorted().toList();
        }
    }

    static void load(Workload workload, Path file) {
        try (Connection connection = DriverManager.getConnection(workload.address() + "&allowLocalInfile=true");
                Statement sql = connection.createStatement()) {
            sql.execute("LOAD DATA LOCAL INFILE %s INTO TABLE %s CHARACTER SET utf8mb4"
                    .formatted(sql.enquoteLiteral(file.toString()), Workload.TABLE));
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot load " + file, e);
        }
    }
}
