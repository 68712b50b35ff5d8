package dev.tidewater.registry.internal;

import dev.tidewater.column.Column;
import dev.tidewater.registry.spi.MessageType;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A field and all beneath it, as a tree that can be changed and that knows aliases and defaults. */
public final class Shape {
    private static final int MAX_FIELDS = 10_000;

    final String name;
    final boolean required;
    final SortedSet<String> aliases = new TreeSet<>();
    /** A struct's fields, a list's element, or a map's key and value. */
    final List<Shape> children = new ArrayList<>();
    /** Of a nested type, only the kind is current. */
    Type type;

    boolean isJsonText;

    private @Nullable MessageType origin;
    private int fieldId;

    Shape(String name, Type type, boolean required) {
        this.name = name;
        this.type = type;
        this.required = required;
    }

    public static Shape of(Schema schema) {
        return of(schema.asStruct());
    }

    static Shape of(Type type) {
        return of(Types.NestedField.optional(-1, "", type), null);
    }

    public static Shape of(MessageType message) {
        return of(Types.NestedField.required(-1, "", message.row()), message);
    }

    private static Shape of(Types.NestedField field, @Nullable MessageType message) {
        Shape shape = new Shape(field.name(), field.type(), field.isRequired());
        if (message != null) {
            shape.aliases.addAll(message.aliases(field.fieldId()));
            shape.isJsonText = message.isJsonText(field.fieldId());
            shape.origin = message;
            shape.fieldId = field.fieldId();
        }
        if (field.type().isNestedType()) {
            for (Types.NestedField child : field.type().asNestedType().fields()) {
                shape.children.add(of(child, message));
            }
        }
        return shape;
    }

    /** Drops the fields that could hold no value, which no file format takes, and returns this. */
    public Shape withoutHollows() {
        if (type.isStructType()) {
            children.removeIf(Shape::isHollow);
        }
        children.forEach(Shape::withoutHollows);
        return this;
    }

    /**
     * The fields of this struct.
     *
     * @throws IllegalArgumentException past the limits of size and depth, or if two fields have one dotted path
     */
    public Schema toSchema() {
        AtomicInteger ids = new AtomicInteger();
        Types.StructType struct = toType(ids, 0).asStructType();
        if (ids.get() > MAX_FIELDS) {
            throw new IllegalArgumentException("it has " + ids + " fields, and the limit is " + MAX_FIELDS);
        }
        try {
            return TypeUtil.assignIncreasingFreshIds(new Schema(struct.fields()));
        } catch (ValidationException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    @Nullable
    Column defaultValue() {
        return origin == null ? null : origin.defaultValue(fieldId);
    }

    @Nullable
    String identity() {
        return origin == null ? null : origin.identity(fieldId);
    }

    /** Whether this is a given schema's field, and just one of it and a version's field is JSON text. */
    boolean isSpelledUnlike(Shape field) {
        return origin != null && isJsonText != field.isJsonText;
    }

    boolean isHollow() {
        if (type.isStructType()) {
            return children.stream().allMatch(Shape::isHollow);
        }
        return !children.isEmpty() && children.get(children.size() - 1).isHollow();
    }

    /** This and all beneath it, parents first. */
    List<Shape> flattened() {
        List<Shape> all = new ArrayList<>(List.of(this));
        children.forEach(child -> all.addAll(child.flattened()));
        return all;
    }

    private Type toType(AtomicInteger ids, int depth) {
        if (type.isPrimitiveType()) {
            return type;
        }
        if (depth > Schemas.MAX_DEPTH) {
            throw new IllegalArgumentException("it is nested over " + Schemas.MAX_DEPTH + " deep");
        }
        List<Types.NestedField> fields = new ArrayList<>();
        for (Shape child : children) {
            Type childType = child.toType(ids, depth + 1);
            fields.add(
                    child.required
                            ? Types.NestedField.required(ids.incrementAndGet(), child.name, childType)
                            : Types.NestedField.optional(ids.incrementAndGet(), child.name, childType));
        }
        if (type.isStructType()) {
            return Types.StructType.of(fields);
        }
        Types.NestedField first = fields.get(0);
        Types.NestedField last = fields.get(fields.size() - 1);
        if (type.isListType()) {
            return last.isRequired()
                    ? Types.ListType.ofRequired(last.fieldId(), last.type())
                    : Types.ListType.ofOptional(last.fieldId(), last.type());
        }
        return last.isRequired()
                ? Types.MapType.ofRequired(first.fieldId(), last.fieldId(), first.type(), last.type())
                : Types.MapType.ofOptional(first.fieldId(), last.fieldId(), first.type(), last.type());
    }
}
