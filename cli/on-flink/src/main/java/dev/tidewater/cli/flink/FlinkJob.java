package dev.tidewater.cli.flink;

import dev.tidewater.PipelineException;
import dev.tidewater.cli.Main;
import dev.tidewater.cli.PipelineFile;
import dev.tidewater.flink.FlinkEngine;
import java.nio.file.Path;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs a pipeline file on the cluster that {@code flink run} names. It never exits the JVM, which may be Flink's own. */
public final class FlinkJob {
    private FlinkJob() {}

    /** Takes what would follow {@code tidewater run}. Submitted detached, it takes only the file, and starts a stream. */
    public static void main(String[] args) {
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
        if (environment.getConfiguration().get(DeploymentOptions.ATTACHED)) {
            int code = Main.run(() -> FlinkEngine.on(environment), args);
            if (code != 0) {
                throw new PipelineException("The run ended with code " + code + ", for the reason printed above");
            }
        } else if (args.length == 1) {
            FlinkEngine.on(environment)
                    .startDetached(PipelineFile.read(Path.of(args[0])).pipeline());
        } else {
            throw new IllegalArgumentException("A detached job takes the pipeline file, and no options");
        }
    }
}
