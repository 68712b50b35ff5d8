package dev.tidewater.internal.transform;

import dev.tidewater.Transform;
import java.util.List;
import org.apache.iceberg.Schema;

/** What a list of steps does to the columns. */
public final class Transforms {
    private Transforms() {}

    /** Throws {@link dev.tidewater.PipelineException} if a step does not fit its input. */
    public static Schema output(List<Transform> steps, Schema input) {
        Schema schema = input;
        for (Transform step : steps) {
            schema = step.bind(schema).schema();
        }
        return schema;
    }
}
