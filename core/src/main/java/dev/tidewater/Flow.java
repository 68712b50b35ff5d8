package dev.tidewater;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** A pipeline that has its source and no sink yet. It is immutable: each step returns a longer flow. */
public final class Flow implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final Source source;
    private final List<Transform> transforms;

    Flow(String name, Source source, List<Transform> transforms) {
        this.name = name;
        this.source = source;
        this.transforms = List.copyOf(transforms);
    }

    /** Adds a step of your own. */
    public Flow transform(Transform transform) {
        return new Flow(
                name,
                source,
                Stream.concat(transforms.stream(), Stream.of(transform)).toList());
    }

    /** Ends the flow in a sink. */
    public Pipeline write(Sink sink) {
        return new Pipeline(this, sink);
    }

    /**
     * The names and types of the rows at this point.
     *
     * @throws PipelineException if a step does not fit its input
     */
    public Schema schema() {
        Schema schema = source.schema();
        for (Transform transform : transforms) {
            schema = transform.bind(schema).schema();
        }
        return schema;
    }

    /** The pipeline's name. */
    public String name() {
        return name;
    }

    /** Where the rows come from. */
    public Source source() {
        return source;
    }

    /** The steps, in order. */
    public List<Transform> transforms() {
        return transforms;
    }

    /** The plan so far, a line for each step. */
    @Override
    public String toString() {
        StringBuilder plan = new StringBuilder("Pipeline '" + name + "'\n  read " + source);
        transforms.forEach(transform -> plan.append("\n  ").append(transform));
        return plan.toString();
    }
}
