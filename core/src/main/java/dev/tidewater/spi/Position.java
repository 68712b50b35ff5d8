package dev.tidewater.spi;

import dev.tidewater.internal.PositionJson;
import java.io.Serializable;

/**
 * Where a pipeline stands, as its sink stores it.
 *
 * @param owner the run that may commit
 * @param generation rises with every start and every recovery
 * @param commitId the commit that stored this position, unique among all commits
 * @param destination the identity of the destination, so that a position copied to another is not believed
 */
public record Position(String owner, long generation, String commitId, String destination, SourcePosition source)
        implements Serializable {
    /**
     * Reads a stored position.
     *
     * @throws dev.tidewater.PipelineException if it is damaged, or from a later version of the format
     */
    public static Position fromJson(String json) {
        return PositionJson.read(json);
    }

    /** The same commit, with other progress. */
    public Position withSource(SourcePosition newSource) {
        return new Position(owner, generation, commitId, destination, newSource);
    }

    /** The stored form: one line of versioned JSON. */
    public String toJson() {
        return PositionJson.write(this);
    }
}
