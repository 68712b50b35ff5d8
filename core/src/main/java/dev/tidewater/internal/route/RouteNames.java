package dev.tidewater.internal.route;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.SourcePosition;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The tables that a pipeline has ever routed to. The anchor stores them, so the cap holds across tasks and runs. */
public final class RouteNames {
    private static final String KEY = "tidewater.routes";

    private final int most;
    private final Map<String, String> byLowerCase = new TreeMap<>();

    public RouteNames(SourcePosition anchor, int most) {
        this.most = most;
        String stored = anchor.identity().get(KEY);
        if (stored != null) {
            stored.lines().forEach(name -> byLowerCase.put(name.toLowerCase(Locale.ROOT), name));
        }
    }

    /**
     * Takes note of a table. A refusal is not a bad record: which record met it would depend on the order in which tasks
     * read, and a record must go to the same place each time.
     */
    public void add(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        String known = byLowerCase.get(lowerCase);
        if (known == null && byLowerCase.size() >= most) {
            throw new PipelineException("table " + name + " would be route number " + (byLowerCase.size() + 1)
                    + ", and there may be " + most + ". Raise the limit with .atMost(...) on the routes, or filter out"
                    + " the rows that should have no table.");
        }
        if (known != null && !known.equals(name)) {
            throw new PipelineException("the routes " + known + " and " + name + " differ only in case, and many"
                    + " catalogs would take them for one table. Name them apart with Routes.byTopic and a function.");
        }
        byLowerCase.put(lowerCase, name);
    }

    /** Their full names. */
    public List<String> all() {
        return List.copyOf(byLowerCase.values());
    }

    /** The entry for the anchor's identity. */
    public Map<String, String> stored() {
        return byLowerCase.isEmpty() ? Map.of() : Map.of(KEY, String.join("\n", byLowerCase.values()));
    }
}
