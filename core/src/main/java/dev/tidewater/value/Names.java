package dev.tidewater.value;

import dev.tidewater.PipelineException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.apache.iceberg.types.Types;

/** The one rule by which a name finds a field: exactly, or else ignoring case where only one field can be meant. */
public final class Names {
    /** What {@link #indexOf} returns when no field has the name. */
    public static final int ABSENT = -1;

    private Names() {}

    /** As {@link #indexOf}, for many names in the same fields. An exact match takes constant time. */
    public static ToIntFunction<String> indexesOf(List<Types.NestedField> fields) {
        Map<String, Integer> exact = new HashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            exact.putIfAbsent(fields.get(i).name(), i);
        }
        return name -> {
            Integer index = exact.get(name);
            return index != null ? index : indexOf(fields, name);
        };
    }

    /**
     * Returns the index of the field that this name means, or {@link #ABSENT}.
     *
     * @throws PipelineException if no field matches exactly and several match ignoring case
     */
    public static int indexOf(List<Types.NestedField> fields, String name) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name().equals(name)) {
                return i;
            }
        }
        int found = ABSENT;
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name().equalsIgnoreCase(name)) {
                if (found != ABSENT) {
                    throw new PipelineException("'" + name + "' could mean '"
                            + fields.get(found).name() + "' or '"
                            + fields.get(i).name() + "'");
                }
                found = i;
            }
        }
        return found;
    }
}
