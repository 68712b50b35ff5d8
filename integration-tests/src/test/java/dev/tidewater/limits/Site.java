package dev.tidewater.limits;

import dev.tidewater.FileFormat;
import dev.tidewater.Format;
import dev.tidewater.Source;
import dev.tidewater.files.FileSet;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import java.nio.file.Path;

/** Where the input and the tables of one case are, in both JVMs. */
record Site(Path root, String brokers, String registries, int number) {
    String name() {
        return "limit_" + number;
    }

    Path folder() {
        return root.resolve(name());
    }

    /** Holds what the run threw, or nothing. */
    Path outcome() {
        return root.resolve(name() + ".txt");
    }

    IcebergCatalog lake() {
        return IcebergCatalog.local(root.resolve("warehouse"));
    }

    String table() {
        return "db." + name();
    }

    String deadLetters() {
        return table() + "_dead";
    }

    /** A registry whose every answer is the file {@code answer} in the folder. */
    String registry() {
        return registries + "/" + name();
    }

    Source files(FileFormat format) {
        return FileSet.at(folder()).format(format);
    }

    Source topic(Format format) {
        return Kafka.at(brokers).topic(name()).format(format);
    }
}
