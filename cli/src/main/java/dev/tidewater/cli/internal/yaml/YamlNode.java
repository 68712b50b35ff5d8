package dev.tidewater.cli.internal.yaml;

import dev.tidewater.cli.PipelineFileException;
import dev.tidewater.cli.spi.Node;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A value under a key.
 *
 * @param label how errors call it
 * @param line that of its key
 */
record YamlNode(Document document, String label, int line, Content content) implements Node {
    private static final Content NOTHING = new Content(Type.EMPTY, "", List.of(), Map.of());

    // A key that is no plain word may be a password that lacks the space after its colon.
    private static final Pattern AFTER_THE_NAME = Pattern.compile("(?s)([:=]).+");

    /** What an anchor and its aliases share. */
    record Content(Type type, String text, List<Node> items, Map<String, Node> entries) {
        static Content nothing() {
            return NOTHING;
        }
    }

    static String label(String key) {
        return "'" + (key.contains("${") ? key : AFTER_THE_NAME.matcher(key).replaceFirst("$1...")) + "'";
    }

    @Override
    public Type type() {
        return content.type;
    }

    @Override
    public String text() {
        return document.substitute(written(), this);
    }

    @Override
    public String written() {
        return as(Type.TEXT).text;
    }

    @Override
    public List<Node> items() {
        return as(Type.LIST).items;
    }

    @Override
    public Map<String, Node> entries() {
        return type() == Type.EMPTY ? Map.of() : as(Type.KEYS).entries;
    }

    @Override
    public Node empty(String key) {
        return new YamlNode(document, label(key), line, NOTHING);
    }

    @Override
    public Path resolve(String path) {
        return attempt(() -> document.resolve(path));
    }

    @Override
    public <T> T share(T part) {
        document.parts().add(part);
        return part;
    }

    @Override
    public PipelineFileException error(String problem) {
        return document.error(line, label + " " + problem);
    }

    private Content as(Type wanted) {
        if (type() == Type.EMPTY) {
            throw error("has no value"
                    + (wanted == Type.TEXT ? ". If it is null or ~, or starts with # or &, put it in quotes" : ""));
        }
        if (type() != wanted) {
            throw error("must hold " + words(wanted) + ", but holds " + words(type()));
        }
        return content;
    }

    private static String words(Type type) {
        return type == Type.TEXT ? "one value" : type == Type.LIST ? "a list" : "keys, each as 'key: value'";
    }
}
