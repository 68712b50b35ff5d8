package dev.tidewater.protobuf.internal;

import dev.tidewater.registry.spi.SchemaText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The text of a {@code .proto} file, parsed together with the files that it imports. */
public final class ProtoFile {
    private static final String NAME = "the schema";

    private final Definitions definitions = new Definitions();
    private final String text;
    private final Map<String, String> imports;
    /** The full names of the file's own messages by their places: {@code [1, 0]} is the first within the second. */
    private final Map<List<Integer>, String> indexed;

    /** Takes the imported files' texts by path, those of their own imports included. */
    public ProtoFile(String text, Map<String, String> imports) {
        this.text = text;
        this.imports = imports;
        this.indexed = ProtoText.parse(NAME, text, definitions);
        imports.forEach((path, imported) -> ProtoText.parse(path, imported, definitions));
    }

    public Message message(String name) {
        return definitions.message(name);
    }

    Message message(List<Integer> indexes) {
        String name = indexed.get(indexes);
        if (name == null) {
            throw new IllegalArgumentException("There is no message at the indexes " + indexes);
        }
        return definitions.message(name);
    }

    /** The place of a message of the file's own, by which a registry's framing names it. */
    public List<Integer> indexesOf(Message message) {
        return indexed.entrySet().stream()
                .filter(entry -> entry.getValue().equals(message.name))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "A registry needs the file that declares " + message + ", and not one that imports it"));
    }

    /** The file as a registry holds it, with each import that was given as a reference. */
    public SchemaText withReferences() {
        return withReferences(NAME, text, new HashMap<>(), new HashSet<>());
    }

    private SchemaText withReferences(String path, String source, Map<String, SchemaText> done, Set<String> begun) {
        SchemaText schema = done.get(path);
        if (schema != null) {
            return schema;
        }
        if (!begun.add(path)) {
            throw new IllegalArgumentException(path + " imports itself, directly or through other files");
        }
        List<SchemaText.Reference> references = new ArrayList<>();
        for (String name : definitions.importsOf(path)) {
            String imported = imports.get(name);
            if (imported != null) {
                references.add(new SchemaText.Reference(name, withReferences(name, imported, done, begun)));
            }
        }
        schema = new SchemaText(source, references);
        done.put(path, schema);
        return schema;
    }
}
