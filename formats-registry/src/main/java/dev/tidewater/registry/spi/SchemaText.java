package dev.tidewater.registry.spi;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A schema as a registry holds it, with the schemas that it refers to. */
public record SchemaText(String text, List<Reference> references) implements Serializable {
    /** Copies the references. */
    public SchemaText {
        references = List.copyOf(references);
    }

    /** A schema that refers to no other. */
    public static SchemaText of(String text) {
        return new SchemaText(text, List.of());
    }

    /** The text of everything that it refers to, at any remove, by name. Each comes after those that it needs. */
    public Map<String, String> dependencies() {
        Map<String, String> found = new LinkedHashMap<>();
        addDependencies(found);
        return found;
    }

    private void addDependencies(Map<String, String> found) {
        for (Reference reference : references) {
            if (!found.containsKey(reference.name())) {
                reference.schema().addDependencies(found);
                found.put(reference.name(), reference.schema().text());
            }
        }
    }

    /**
     * Another schema. When a schema is registered, each of these is registered first, under its name as the subject.
     *
     * @param name what the referring schema calls it: a type's full name, an import's path or a URL
     */
    public record Reference(String name, SchemaText schema) implements Serializable {}
}
