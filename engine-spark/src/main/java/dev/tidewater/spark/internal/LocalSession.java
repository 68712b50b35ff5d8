package dev.tidewater.spark.internal;

import dev.tidewater.PipelineException;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.sql.SparkSession;
import scala.Option;

/** The session of a program that has made none. */
public final class LocalSession {
    private static final String LOOPBACK = "127.0.0.1";

    private LocalSession() {}

    public static synchronized SparkSession findOrCreate() {
        // The builder would find it too, but would then write the settings below into it.
        Option<SparkSession> existing = SparkSession.getActiveSession().orElse(SparkSession::getDefaultSession);
        if (existing.isDefined() && !existing.get().sparkContext().isStopped()) {
            return existing.get();
        }
        requireJvmOptions();
        return SparkSession.builder()
                .appName("Tidewater")
                .master("local[*]")
                .config("spark.driver.host", LOOPBACK)
                .config("spark.driver.bindAddress", LOOPBACK)
                // No setting keeps the UI off the other interfaces.
                .config("spark.ui.enabled", false)
                .getOrCreate();
    }

    private static void requireJvmOptions() {
        if (!Object.class.getModule().isExported("sun.nio.ch", SparkSession.class.getModule())) {
            throw new PipelineException("Spark cannot start, because this JVM was started without"
                    + " --add-opens=java.base/sun.nio.ch=ALL-UNNAMED. That option is enough for pipelines. Spark's own"
                    + " launchers pass all of these, which some of its SQL needs:\n"
                    + JavaModuleOptions.defaultModuleOptions());
        }
    }
}
