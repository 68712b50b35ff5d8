package dev.tidewater.cli;

import dev.tidewater.cli.internal.keys.PipelineKeys;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The manual's tables of keys, from the JSON Schema. */
final class Reference {
    static final String HEADING = "## Reference\n";
    private static final Set<String> LISTED_ONCE = Set.of("catalog", "registry");

    private final StringBuilder page = new StringBuilder(HEADING);
    private final Map<String, Map<?, ?>> shared = new TreeMap<>();
    private final Set<String> names = new LinkedHashSet<>();

    Reference() {
        Map<String, Object> schema = PipelineKeys.schema();
        page.append("\nA key in bold is required. A dot stands for a level of indentation.\n");
        table("Top level", "", schema);
        ((Map<?, ?>) schema.get("definitions")).forEach((kind, choice) -> {
            if (kind.equals("transform")) {
                table("Transforms", "", (Map<?, ?>) choice);
                return;
            }
            ((Map<?, ?>) ((Map<?, ?>) choice).get("properties")).forEach((name, keys) -> {
                names.add(name.toString());
                table(
                        "The " + kind.toString().replace('-', ' ') + " `" + name + "`",
                        ((Map<?, ?>) keys).get("description") + "\n\n",
                        (Map<?, ?>) keys);
            });
        });
        new TreeMap<>(shared)
                .forEach((name, keys) -> table(Character.toUpperCase(name.charAt(0)) + name.substring(1), "", keys));
    }

    String markdown() {
        return page.toString();
    }

    Set<String> names() {
        return names;
    }

    private void table(String title, String lead, Map<?, ?> schema) {
        page.append("\n### " + title + "\n\n" + lead + "| Key | Value | Meaning |\n|---|---|---|\n");
        rows("", schema);
    }

    private void rows(String prefix, Map<?, ?> schema) {
        if (schema.get("anyOf") instanceof List<?> forms) {
            forms.forEach(form -> rows(prefix, (Map<?, ?>) form));
        }
        if (!(schema.get("properties") instanceof Map<?, ?> properties)) {
            return;
        }
        properties.forEach((name, value) -> {
            Map<?, ?> key = (Map<?, ?>) value;
            names.add(name.toString());
            String bold = schema.get("required") instanceof List<?> required && required.contains(name) ? "**" : "";
            boolean elsewhere = LISTED_ONCE.contains(name);
            Object shape = elsewhere
                    ? "[" + name + "](#" + name + ")"
                    : Map.of().equals(key.get("properties")) ? "none" : key.get("title");
            page.append("| " + bold + "`" + prefix + name + "`" + bold + " | " + shape + " | "
                    + key.get("description").toString().replace("<", "\\<") + " |\n");
            if (elsewhere) {
                shared.put(name.toString(), key);
            } else {
                rows(prefix + name + ".", key);
            }
        });
    }
}
