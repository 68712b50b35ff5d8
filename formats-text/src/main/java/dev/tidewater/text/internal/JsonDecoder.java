package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.value.Utf8;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads one JSON object from each message, and says where in the message its syntax fails. */
public final class JsonDecoder extends MessageDecoder {
    private static final int NO_FIELD_ID = -1;

    private final JsonField root;
    private final JsonReader reader;
    private final boolean projecting;
    /** For inferred columns, what tells a message that has outgrown them from a bad one. */
    private final @Nullable JsonLearner learner;

    public JsonDecoder(Declaration declaration, SkippedNames skippedNames) {
        this(declaration, skippedNames, false);
    }

    private JsonDecoder(Declaration declaration, SkippedNames skippedNames, boolean projecting) {
        super(declaration);
        this.projecting = projecting;
        Types.NestedField message = Types.NestedField.required(NO_FIELD_ID, "message", rows.type());
        this.root = new JsonField(declaration, "", message, rows, 0);
        this.reader = new JsonReader(skippedNames);
        this.learner = null;
    }

    private JsonDecoder(Inference inference, JsonLearner learner, Schema schema, SkippedNames skippedNames) {
        super(new Declaration(schema, Map.of(), inference.pins().maxMessageBytes()));
        this.projecting = false;
        this.root = InferredFields.root(inference, learner.known(), rows);
        this.reader = new JsonReader(skippedNames);
        this.learner = learner;
    }

    /** A decoder of the columns that a learner's text stands for, which have this schema. */
    public static JsonDecoder inferring(Inference inference, String learned, Schema schema, SkippedNames skipped) {
        return new JsonDecoder(inference, new JsonLearner(inference, learned), schema, skipped);
    }

    /** A decoder that neither names nor counts what it skips, and whose only column may be the whole message. */
    static JsonDecoder projecting(Declaration declaration) {
        return new JsonDecoder(declaration, new SkippedNames(0), true);
    }

    @Override
    int appendRow(byte[] bytes, int from, int to) {
        int start = JsonSyntax.peek(bytes, from, to) == '{' ? from : findStart(bytes, from, to);
        try {
            reader.skippedFields = 0;
            boolean object = bytes[start] == '{';
            int end = object ? reader.readStruct(root, bytes, start, to) : readPlain(bytes, start, to);
            JsonSyntax.requireEnd(bytes, end, to, object ? "object" : "value");
            return projecting ? 0 : reader.skippedFields;
        } catch (JsonSyntaxException e) {
            throw describe(e, bytes, from, to);
        } catch (Choice.Misfit e) {
            throw outgrown(bytes, from, start, to);
        }
    }

    /** Claiming again is costly, so a message from which nothing could be learned is refused here. */
    private OutgrownSchemaException outgrown(byte[] bytes, int from, int start, int to) {
        try {
            Place field = Objects.requireNonNull(learner).check(bytes, start, to);
            return new OutgrownSchemaException(
                    "field '" + Objects.requireNonNull(field).path + "' has a value that no column holds yet");
        } catch (JsonSyntaxException e) {
            throw describe(e, bytes, from, to);
        }
    }

    private int readPlain(byte[] bytes, int from, int to) {
        int end = reader.readValue(root.children[0], bytes, from, to);
        rows.endRow();
        return end;
    }

    private int findStart(byte[] bytes, int from, int to) {
        int start = JsonSyntax.skipSpace(bytes, Utf8.skipByteOrderMark(bytes, from, to), to);
        if (start == to) {
            throw new BadRecordException("the message is empty, and must be a JSON object");
        }
        if (bytes[start] == '{' || (projecting && root.children.length == 1)) {
            return start;
        }
        String advice = switch (bytes[start]) {
            case '[' -> ". It is an array, and one message must be one record.";
            case '"' -> ". It is a string, as when an object is serialized twice.";
            default -> encodingAdvice(bytes, from, to);
        };
        throw new BadRecordException(
                "the message is " + Utf8.quote(bytes, start, to) + ", which is not a JSON object" + advice);
    }

    private static BadRecordException describe(JsonSyntaxException e, byte[] bytes, int from, int to) {
        String subject = e.path.isEmpty() ? "the message" : "field '" + e.path + "'";
        String place = e.index >= to
                ? " is cut off after byte " + (to - from)
                : " is not valid JSON at byte " + (e.index - from + 1) + ", " + Utf8.quote(bytes, e.index, to);
        return new BadRecordException(subject + place + ": " + e.getMessage() + encodingAdvice(bytes, from, to));
    }
}
