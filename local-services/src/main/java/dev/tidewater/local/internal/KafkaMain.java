package dev.tidewater.local.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** Formats a broker's storage if it is new, and runs the broker, in one JVM. */
public final class KafkaMain {
    private KafkaMain() {}

    /** Takes the broker's properties file, and a file to create once the broker serves requests. */
    public static void main(String[] args) {
        try {
            start(args[0]);
            Files.createFile(Path.of(args[1]));
        } catch (Throwable failure) {
            // A half-started broker's threads would keep the process alive, and the parent waiting.
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    private static void start(String propertiesFile) throws IOException {
        Properties properties = Utils.loadProps(propertiesFile);
        if (Files.notExists(Path.of(properties.getProperty("log.dirs"), "meta.properties"))) {
            String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", propertiesFile};
            if (StorageTool.execute(format, System.out) != 0) {
                throw new IOException("Cannot format the broker's storage");
            }
        }
        KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM);
        server.startup();
        Runtime.getRuntime().addShutdownHook(new Thread(server::shutdown));
    }
}
