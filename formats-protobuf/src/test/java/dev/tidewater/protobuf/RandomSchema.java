package dev.tidewater.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Type;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** A random file, both as text and as descriptors, and random messages of its first type. */
final class RandomSchema {
    private static final int TYPES = 4;
    private static final List<Type> KINDS =
            Stream.of(Type.values()).filter(type -> type != Type.TYPE_GROUP).toList();
    private static final List<Type> KEYS = List.of(
            Type.TYPE_STRING, Type.TYPE_BOOL, Type.TYPE_SINT32, Type.TYPE_INT64, Type.TYPE_FIXED64, Type.TYPE_UINT32);
    private static final List<String> WORDS = List.of("", "a", "b", "größe", "\uD83C\uDF0A", "long ".repeat(40));

    final StringBuilder text = new StringBuilder();
    final Descriptor root;
    /** The same type, with its lists packed where the root's are not, and the other way round. */
    final Descriptor repacked;

    private final Random random;
    private final boolean proto3;
    private final FileDescriptorProto.Builder file = FileDescriptorProto.newBuilder();

    RandomSchema(Random random) throws DescriptorValidationException {
        this.random = random;
        this.proto3 = random.nextBoolean();
        file.setName("random.proto").setPackage("a.b").setSyntax(proto3 ? "proto3" : "proto2");
        text.append(
                "syntax = \"" + file.getSyntax() + "\";\npackage a.b;\nenum E { ZERO = 0; FAR = 900; LOW = -2; }\n");
        EnumDescriptorProto.Builder constants = file.addEnumTypeBuilder().setName("E");
        constants.addValueBuilder().setName("ZERO").setNumber(0);
        constants.addValueBuilder().setName("FAR").setNumber(900);
        constants.addValueBuilder().setName("LOW").setNumber(-2);
        for (int i = 0; i < TYPES; i++) {
            addMessage(file.addMessageTypeBuilder().setName("M" + i), i == 0 ? 10 : random.nextInt(6));
        }
        root = firstOf(file);
        FileDescriptorProto.Builder other = file.clone();
        other.getMessageTypeBuilderList().stream()
                .flatMap(message -> message.getFieldBuilderList().stream())
                .filter(field -> field.getLabel() == Label.LABEL_REPEATED && isPackable(field.getType()))
                .map(FieldDescriptorProto.Builder::getOptionsBuilder)
                .forEach(options -> options.setPacked(!(options.hasPacked() ? options.getPacked() : proto3)));
        repacked = firstOf(other);
    }

    byte[] descriptorSet() {
        return FileDescriptorSet.newBuilder().addFile(file).build().toByteArray();
    }

    DynamicMessage message() {
        return message(root, 0);
    }

    private static Descriptor firstOf(FileDescriptorProto.Builder file) throws DescriptorValidationException {
        return FileDescriptor.buildFrom(file.build(), new FileDescriptor[0])
                .getMessageTypes()
                .get(0);
    }

    private void addMessage(DescriptorProto.Builder message, int count) {
        List<Integer> numbers = new ArrayList<>(List.of(1, 2, 3, 4, 15, 16, 255, 256, 2048, (1 << 29) - 1));
        Collections.shuffle(numbers, random);
        int cases = count < 3 ? 0 : random.nextInt(4);
        text.append("message " + message.getName() + " {\n");
        if (cases > 0) {
            message.addOneofDeclBuilder().setName("choice");
            text.append("oneof choice {\n");
        }
        for (int i = 0; i < count; i++) {
            FieldDescriptorProto.Builder field = typed(message.addFieldBuilder(), "f" + i, numbers.get(i), KINDS);
            String declaration = typeName(field);
            if (i < cases) {
                field.setOneofIndex(0);
            } else {
                declaration = label(message, field);
            }
            text.append(declaration + " f" + i + " = " + field.getNumber() + options(field) + ";\n");
            text.append(i == cases - 1 ? "}\n" : "");
        }
        text.append("}\n");
    }

    private String label(DescriptorProto.Builder message, FieldDescriptorProto.Builder field) {
        switch (random.nextInt(5)) {
            case 0 -> {
                field.setLabel(Label.LABEL_REPEATED);
                return "repeated " + typeName(field);
            }
            case 1 -> {
                DescriptorProto.Builder entry =
                        message.addNestedTypeBuilder().setName(field.getName().toUpperCase(Locale.ROOT) + "Entry");
                entry.getOptionsBuilder().setMapEntry(true);
                field.setLabel(Label.LABEL_REPEATED).setType(Type.TYPE_MESSAGE);
                field.setTypeName(".a.b." + message.getName() + "." + entry.getName());
                return "map<" + typeName(typed(entry.addFieldBuilder(), "key", 1, KEYS)) + ", "
                        + typeName(typed(entry.addFieldBuilder(), "value", 2, KINDS)) + ">";
            }
            case 2 -> {
                if (proto3) {
                    field.setProto3Optional(true).setOneofIndex(message.getOneofDeclCount());
                    message.addOneofDeclBuilder().setName("_" + field.getName());
                }
                return "optional " + typeName(field);
            }
            default -> {
                return (proto3 ? "" : "optional ") + typeName(field);
            }
        }
    }

    private String options(FieldDescriptorProto.Builder field) {
        if (field.getLabel() == Label.LABEL_REPEATED && isPackable(field.getType()) && random.nextBoolean()) {
            field.getOptionsBuilder().setPacked(!proto3);
            return " [packed = " + !proto3 + "]";
        }
        boolean mayHaveDefault = !proto3 && field.getLabel() == Label.LABEL_OPTIONAL && !field.hasOneofIndex();
        if (!mayHaveDefault || field.getType() == Type.TYPE_MESSAGE || random.nextBoolean()) {
            return "";
        }
        field.setDefaultValue(
                switch (field.getType()) {
                    case TYPE_STRING -> "größe";
                    case TYPE_BYTES -> "a\\377\\n";
                    case TYPE_BOOL -> "true";
                    case TYPE_ENUM -> "LOW";
                    case TYPE_FLOAT -> "-inf";
                    case TYPE_DOUBLE -> "1.5e3";
                    case TYPE_UINT64, TYPE_FIXED64 -> "18446744073709551615";
                    case TYPE_UINT32, TYPE_FIXED32 -> "0xFFFFFFFF";
                    default -> "-017";
                });
        String quote = isPackable(field.getType()) ? "" : "\"";
        return " [default = " + quote + field.getDefaultValue() + quote + "]";
    }

    private FieldDescriptorProto.Builder typed(
            FieldDescriptorProto.Builder field, String name, int number, List<Type> kinds) {
        Type type = kinds == KINDS && random.nextInt(4) == 0 ? Type.TYPE_MESSAGE : pick(kinds);
        field.setName(name).setNumber(number).setType(type).setLabel(Label.LABEL_OPTIONAL);
        if (type == Type.TYPE_ENUM || type == Type.TYPE_MESSAGE) {
            field.setTypeName(".a.b." + (type == Type.TYPE_ENUM ? "E" : "M" + random.nextInt(TYPES)));
        }
        return field;
    }

    /** A declared type is named in full, or from one of the scopes around it. */
    private String typeName(FieldDescriptorProto.Builder field) {
        return field.hasTypeName()
                ? field.getTypeName().substring(pick(List.of(0, 1, 3, 5)))
                : field.getType().name().substring("TYPE_".length()).toLowerCase(Locale.ROOT);
    }

    private static boolean isPackable(Type type) {
        return type != Type.TYPE_STRING && type != Type.TYPE_BYTES && type != Type.TYPE_MESSAGE;
    }

    private DynamicMessage message(Descriptor type, int depth) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        for (FieldDescriptor field : type.getFields()) {
            if (random.nextInt(4) == 0 || depth > 3) {
                continue;
            }
            if (!field.isRepeated()) {
                message.setField(field, value(field, depth));
                continue;
            }
            for (int i = random.nextInt(depth == 0 ? 12 : 3); i > 0; i--) {
                message.addRepeatedField(field, value(field, depth));
            }
        }
        return message.build();
    }

    private Object value(FieldDescriptor field, int depth) {
        long bits = random.nextInt(6) == 0 ? 0 : random.nextLong() >> random.nextInt(Long.SIZE);
        return switch (field.getJavaType()) {
            case INT -> (int) bits;
            case LONG -> bits;
            case FLOAT -> pick(List.of(0f, -0f, Float.NaN, (float) bits / 7));
            case DOUBLE -> pick(List.of(0d, -0d, Double.NEGATIVE_INFINITY, (double) bits / 7));
            case BOOLEAN -> random.nextBoolean();
            case STRING -> pick(WORDS);
            case BYTE_STRING -> ByteString.copyFrom(new byte[] {(byte) bits, 0}, 0, random.nextInt(3));
            case ENUM ->
                proto3 && random.nextBoolean()
                        ? field.getEnumType().findValueByNumberCreatingIfUnknown((int) bits)
                        : pick(field.getEnumType().getValues());
            case MESSAGE -> message(field.getMessageType(), depth + 1);
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
