package dev.tidewater.spi;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What a source holds at one moment.
 *
 * @param identity merged into the stored {@link SourcePosition#identity()} along with these splits' offsets
 * @param backlog every split, from its stored offset (or where a split without one starts) to its present end
 * @param limits by split id, the offset at which a split ends for good; a split not named here may grow for ever
 * @param complete whether the source is bounded: every split has a limit, and no other split is to be read
 */
public record Discovery(
        Map<String, String> identity, List<SplitRange> backlog, Map<String, Long> limits, boolean complete)
        implements Serializable {
    /** Keeps copies. */
    public Discovery {
        identity = Map.copyOf(identity);
        backlog = List.copyOf(backlog);
        limits = Map.copyOf(limits);
    }
}
