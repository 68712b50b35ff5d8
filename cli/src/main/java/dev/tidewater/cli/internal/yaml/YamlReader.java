package dev.tidewater.cli.internal.yaml;

import dev.tidewater.cli.internal.yaml.YamlNode.Content;
import dev.tidewater.cli.spi.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Builds nodes from the parser's events, so that no scalar is given a type and no tag makes an object. The parser's own
 * messages show the text around a mistake, which may be a password, so only their first words are passed on.
 */
public final class YamlReader {
    private static final int DEEPEST = 64;
    private static final long MOST_EXPANDED = 16 << 20;
    private static final int SIZE_OF_A_NODE = 32;
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    private final Document document;
    private final Iterator<Event> events;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long expanded;

    private record Anchored(Content content, long size) {}

    private YamlReader(Document document, String text) {
        this.document = document;
        // With all of the text in its buffer, the parser never splits a surrogate pair.
        LoadSettings settings = LoadSettings.builder()
                .setBufferSize(text.length() + 1)
                .setCodePointLimit(Integer.MAX_VALUE)
                .build();
        events = new Parse(settings).parseString(text).iterator();
    }

    public static Node read(Document document) {
        String text;
        try {
            text = Document.text(document.file());
        } catch (IllegalArgumentException e) {
            throw document.error(0, String.valueOf(e.getMessage()));
        }
        try {
            return new YamlReader(document, text).onlyDocument();
        } catch (MarkedYamlEngineException e) {
            throw document.error(line(e.getProblemMark()), "this is not valid YAML: " + explain(e, text));
        } catch (ReaderException e) {
            int line = lineAt(text, text.indexOf(e.getCodePoint()));
            throw document.error(
                    line,
                    String.format(
                            "YAML does not allow the character U+%04X. Save the file as UTF-8 text", e.getCodePoint()));
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw document.error(0, "this is not valid YAML");
        }
    }

    private static String explain(MarkedYamlEngineException e, String text) {
        String problem = e.getProblem();
        if (problem.contains("TAB")) {
            return "a tab stands where only spaces may";
        }
        int unbreakable = text.indexOf(":\u00A0");
        if (unbreakable >= 0) {
            return "the colon in line " + lineAt(text, unbreakable)
                    + " has a no-break space (U+00A0) after it, not a plain one";
        }
        if (problem.contains("cannot start any token")) {
            return "no value may start with `, @ or %, unless it is in quotes. Remove a Markdown fence, if there is one";
        }
        String words = problem.replaceFirst("(?s)(,? but found|(?<=character)|(?<=handle)|(?<=numbers)).*", "");
        String begun = e.getContextMark().isPresent() && line(e.getContextMark()) != line(e.getProblemMark())
                ? ", in what begins at line " + line(e.getContextMark())
                : "";
        return words + begun + ". Check the indentation, and put a value with special characters in single quotes";
    }

    private Node onlyDocument() {
        Node root = null;
        while (events.hasNext()) {
            Event event = events.next();
            if (event instanceof NodeEvent) {
                Node node = node(event, "the pipeline", line(event.getStartMark()), 0);
                if (node.type() != Node.Type.EMPTY) {
                    if (root != null) {
                        throw document.error(
                                line(event.getStartMark()), "a second document begins. A file holds one pipeline");
                    }
                    root = node;
                }
            }
        }
        if (root == null) {
            throw document.error(0, "the file is empty. A pipeline needs a name, a source and a sink");
        }
        return root;
    }

    private YamlNode node(Event event, String label, int line, int depth) {
        if (depth > DEEPEST) {
            throw document.error(line, "values are nested more than " + DEEPEST + " deep");
        }
        long before = expanded;
        Content content = event instanceof AliasEvent alias ? aliased(alias, label) : content(event, label, depth);
        if (expanded > MOST_EXPANDED) {
            throw document.error(line, "with its aliases written out, the file is too large: over 16 MiB in memory");
        }
        if (!(event instanceof AliasEvent)) {
            ((NodeEvent) event)
                    .getAnchor()
                    .map(Anchor::getValue)
                    .ifPresent(name -> anchors.put(name, new Anchored(content, expanded - before)));
        }
        return new YamlNode(document, label, line, content);
    }

    private Content aliased(AliasEvent alias, String label) {
        Anchored anchored = anchors.get(alias.getAlias().getValue());
        if (anchored == null) {
            throw document.error(
                    line(alias.getStartMark()),
                    label + " starts with *, but names no &anchor above it. If it is text, put it in quotes");
        }
        expanded += anchored.size;
        return anchored.content;
    }

    private Content content(Event event, String label, int depth) {
        expanded += SIZE_OF_A_NODE + label.length();
        Optional<String> tag =
                event instanceof ScalarEvent scalar ? scalar.getTag() : ((CollectionStartEvent) event).getTag();
        if (tag.isPresent()) {
            throw document.error(
                    line(event.getStartMark()),
                    label + " starts with !, which YAML takes for a tag. If it is text, put it in quotes");
        }
        if (event instanceof ScalarEvent scalar) {
            expanded += scalar.getValue().length();
            return scalar.isPlain() && NULLS.contains(scalar.getValue())
                    ? Content.nothing()
                    : new Content(Node.Type.TEXT, scalar.getValue(), List.of(), Map.of());
        }
        return event.getEventId() == Event.ID.SequenceStart ? list(label, depth) : keys(depth);
    }

    private Content list(String label, int depth) {
        List<Node> items = new ArrayList<>();
        for (Event item = events.next(); item.getEventId() != Event.ID.SequenceEnd; item = events.next()) {
            items.add(node(item, "item " + (items.size() + 1) + " of " + label, line(item.getStartMark()), depth + 1));
        }
        return new Content(Node.Type.LIST, "", items, Map.of());
    }

    private Content keys(int depth) {
        Map<String, Node> entries = new LinkedHashMap<>();
        for (Event key = events.next(); key.getEventId() != Event.ID.MappingEnd; key = events.next()) {
            int line = line(key.getStartMark());
            if (!(key instanceof ScalarEvent scalar)
                    || scalar.getTag().isPresent()
                    || scalar.getValue().contains("${")) {
                throw document.error(line, "a key must be plain text, without variables");
            }
            if (scalar.getValue().equals("<<")) {
                throw document.error(
                        line, "YAML 1.2 has no merge keys. Use an alias for a whole value, as in 'catalog: *lake'");
            }
            YamlNode value = node(events.next(), YamlNode.label(scalar.getValue()), line, depth + 1);
            if (entries.put(scalar.getValue(), value) instanceof YamlNode first) {
                throw value.error("is given twice: also at line " + first.line());
            }
        }
        return new Content(Node.Type.KEYS, "", List.of(), entries);
    }

    private static int lineAt(String text, int index) {
        return (int) text.substring(0, index + 1).lines().count();
    }

    private static int line(Optional<Mark> mark) {
        return mark.map(at -> at.getLine() + 1).orElse(0);
    }
}
