package dev.tidewater.internal.side;

import dev.tidewater.Sink;
import org.jspecify.annotations.Nullable;

/**
 * A table beside the pipeline's own destination.
 *
 * @param route its name if it is a route, and null if it takes dead letters
 */
public record Side(Sink sink, @Nullable String route) {
    /** The name under which it stores its marks. */
    String positionName(String pipeline) {
        return route == null ? pipeline + ".dead-letters" : pipeline;
    }
}
