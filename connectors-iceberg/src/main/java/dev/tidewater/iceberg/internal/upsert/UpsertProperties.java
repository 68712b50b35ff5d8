package dev.tidewater.iceberg.internal.upsert;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;

/** The table properties that hold what an upsert knows beyond its rows. Each name ends in a branch and a pipeline. */
public final class UpsertProperties {
    static final String REMOVED = "tidewater.upsert.removed.";
    static final String SPLIT = "tidewater.upsert.split.";
    static final String TRUNCATED = "tidewater.upsert.truncated.";

    private UpsertProperties() {}

    /** The locations of the files that they name, for all branches and pipelines. */
    public static Stream<String> files(Map<String, String> properties) {
        return properties.entrySet().stream()
                .filter(property -> property.getKey().startsWith(REMOVED))
                .flatMap(property -> RemovedKeys.filesIn(property.getValue()))
                .map(RemovedKeysFile::location);
    }

    /** Moves them from a pipeline that no longer runs to its new name. A second call finds nothing to move. */
    public static void move(Table table, String branch, String oldName, String newName) {
        Map<String, String> stored = table.properties();
        String from = owner(branch, oldName);
        List<String> prefixes = List.of(REMOVED, SPLIT, TRUNCATED);
        if (prefixes.stream().noneMatch(prefix -> stored.containsKey(prefix + from))) {
            return;
        }
        UpdateProperties update = table.updateProperties();
        for (String prefix : prefixes) {
            String value = stored.get(prefix + from);
            String key = prefix + owner(branch, newName);
            if (value == null) {
                update.remove(key);
            } else {
                update.remove(prefix + from).set(key, value);
            }
        }
        update.commit();
    }

    static String owner(String branch, String pipeline) {
        return branch + "." + pipeline;
    }
}
