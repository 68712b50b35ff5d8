package dev.tidewater.text.internal;

import dev.tidewater.value.Schemas;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * What a user has said about JSON whose columns are inferred.
 *
 * @param pins a top-level field for each field with a declared type, named by its path
 * @param maps the paths of the objects that are maps
 * @param texts the paths of the fields that are kept as JSON text
 */
public record Inference(Declaration pins, List<String> maps, List<String> texts, int maxColumns)
        implements Serializable {
    /** How many objects and arrays may lie around a field that has a column, the message included. */
    static final int MAX_DEPTH = 32;

    static final int MAX_KEY_LENGTH = 255;

    private static final int DEFAULT_MAX_COLUMNS = 1000;
    private static final int HIGHEST_MAX_COLUMNS = 100_000;

    public static Inference defaults() {
        return new Inference(Declaration.ofAllColumns(), List.of(), List.of(), DEFAULT_MAX_COLUMNS);
    }

    public Inference withTypes(String fields) {
        Schema added = Schemas.parse(fields);
        Declaration.of(added);
        for (Types.NestedField field : added.columns()) {
            requireUnused(field.name());
            if (field.isRequired()) {
                throw new IllegalArgumentException("Field '" + field.name() + "' cannot be declared not null, as the"
                        + " rows from before it first appears have no value. Declare all fields with Json.of(...).");
            }
        }
        Schema all = pins.takesAllColumns() ? added : Schemas.parse(Schemas.describe(pins.schema()) + ", " + fields);
        return withPins(pins.projectedTo(all).orElseThrow());
    }

    /** The declaration to which the spelling of a date or time can be added. */
    public Declaration pinsToSpell(String field) {
        if (pins.takesAllColumns()) {
            throw new IllegalArgumentException("Field '" + field + "' needs a type before its spelling. Declare one"
                    + " first, such as .types(\"`" + field + "` timestamptz\").");
        }
        return pins;
    }

    public Inference withPins(Declaration declaration) {
        return new Inference(declaration, maps, texts, maxColumns);
    }

    public Inference withMap(String path) {
        return new Inference(pins, plus(maps, path), texts, maxColumns);
    }

    public Inference withText(String path) {
        return new Inference(pins, maps, plus(texts, path), maxColumns);
    }

    public Inference withMaxColumns(int columns) {
        if (columns < 1 || columns > HIGHEST_MAX_COLUMNS) {
            throw new IllegalArgumentException(
                    "maxColumns must be from 1 to " + HIGHEST_MAX_COLUMNS + ", but is " + columns);
        }
        return new Inference(pins, maps, texts, columns);
    }

    /** The options that are not at their defaults, as the calls that set them. */
    public String describeOptions() {
        StringBuilder calls = new StringBuilder();
        if (!pins.takesAllColumns()) {
            calls.append(".types(\"").append(Schemas.describe(pins.schema())).append("\")");
        }
        maps.forEach(path -> calls.append(".asMap(\"").append(path).append("\")"));
        texts.forEach(path -> calls.append(".asText(\"").append(path).append("\")"));
        if (maxColumns != DEFAULT_MAX_COLUMNS) {
            calls.append(".maxColumns(").append(maxColumns).append(')');
        }
        return calls + pins.describeOptions();
    }

    private List<String> plus(List<String> paths, String path) {
        requireUnused(path);
        List<String> more = new ArrayList<>(paths);
        more.add(path);
        return List.copyOf(more);
    }

    private void requireUnused(String path) {
        if (maps.contains(path)
                || texts.contains(path)
                || pins.schema().asStruct().field(path) != null) {
            throw new IllegalArgumentException("Field '" + path + "' is already given by" + describeOptions());
        }
    }
}
