package dev.tidewater.cli.internal.commands;

import dev.tidewater.Pipeline;
import dev.tidewater.cli.internal.JsonText;
import dev.tidewater.spi.engine.Coordinator;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Checks a pipeline file, and makes the checks with which a run starts. It changes nothing.")
final class Validate extends Action.OnFile {
    @Option(names = "--offline", description = "Check only the file, and connect to nothing.")
    boolean offline;

    @Override
    int run(Shell shell) {
        Pipeline pipeline = pipeline(shell);
        Map<String, Object> result = JsonText.object("pipeline", pipeline.name(), "valid", true);
        if (offline) {
            print(shell, file + " is valid.", result);
            return Exit.OK;
        }
        Coordinator.submit(pipeline, true).close();
        String plan = pipeline.toString();
        result.put("plan", plan);
        print(shell, plan + "\n" + file + " is valid.", result);
        return Exit.OK;
    }
}
