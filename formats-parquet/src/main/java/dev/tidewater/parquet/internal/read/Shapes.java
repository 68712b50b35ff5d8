package dev.tidewater.parquet.internal.read;

import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** Turns a footer's flat schema into shapes, by the format's rules for lists and maps, the older layouts included. */
final class Shapes {
    private final Iterator<SchemaElement> elements;
    private int chunks;

    private record Node(SchemaElement element, int definition, int repetition, int chunk, List<Node> children) {
        boolean isRepeated() {
            return element.repetition_type == FieldRepetitionType.REPEATED;
        }
    }

    private Shapes(List<SchemaElement> schema) {
        elements = schema.iterator();
    }

    static Shape.Struct of(List<SchemaElement> schema) {
        Shapes shapes = new Shapes(schema);
        return struct(shapes.node(shapes.elements.next(), 0, 0, 0));
    }

    private Node node(SchemaElement element, int definition, int repetition, int depth) {
        if (depth > 2 * Schemas.MAX_DEPTH) {
            throw new UnsupportedOperationException("its fields are nested more than " + Schemas.MAX_DEPTH + " deep");
        }
        List<Node> children = new ArrayList<>();
        for (int i = 0; i < element.num_children; i++) {
            SchemaElement child = elements.next();
            children.add(node(
                    child,
                    definition + (child.repetition_type == FieldRepetitionType.REQUIRED ? 0 : 1),
                    repetition + (child.repetition_type == FieldRepetitionType.REPEATED ? 1 : 0),
                    depth + 1));
        }
        return new Node(
                element, definition, repetition, children.isEmpty() && element.isSetType() ? chunks++ : -1, children);
    }

    /** A repeated field that no list or map wraps is a list that is never null. */
    private static Shape field(Node node) {
        return node.isRepeated()
                ? new Shape.Repeated(
                        node.element().name, node.definition() - 1, node.repetition(), List.of(value(node)))
                : value(node);
    }

    private static Shape value(Node node) {
        SchemaElement element = node.element();
        if (node.chunk() >= 0) {
            return new Shape.Primitive(element.name, node.definition(), node.repetition(), node.chunk(), element);
        }
        if (node.children().size() != 1 || !node.children().get(0).isRepeated()) {
            return struct(node);
        }
        Node entry = node.children().get(0);
        boolean list = element.converted_type == ConvertedType.LIST
                || (element.isSetLogicalType() && element.logicalType.isSetLIST());
        boolean map = element.converted_type == ConvertedType.MAP
                || element.converted_type == ConvertedType.MAP_KEY_VALUE
                || (element.isSetLogicalType() && element.logicalType.isSetMAP());
        if (!list && !(map && entry.children().size() == 2)) {
            return struct(node);
        }
        List<Shape> children = list && isItsOwnElement(entry, element.name)
                ? List.of(value(entry))
                : struct(entry).fields();
        return new Shape.Repeated(element.name, node.definition(), entry.repetition(), children);
    }

    private static boolean isItsOwnElement(Node entry, String list) {
        return entry.children().size() != 1
                || entry.children().get(0).isRepeated()
                || entry.element().name.equals("array")
                || entry.element().name.equals(list + "_tuple");
    }

    private static Shape.Struct struct(Node node) {
        return new Shape.Struct(
                node.element().name,
                node.definition(),
                node.children().stream().map(Shapes::field).toList());
    }
}
