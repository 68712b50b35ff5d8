package dev.tidewater.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidewater.benchmarks.contender.Steps;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A seeded stream of JSON messages of one shape, which keeps their checksum. For one thread. */
public final class Messages {
    private static final JsonFactory JSON = new JsonFactory();

    private final Shape shape;
    private final SplittableRandom random;
    private final Random shuffler;
    private final List<Integer> keyOrder;
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final Checksum.Accumulator checksum;
    private final int userPlace;
    private Checksum kept = Checksum.EMPTY;
    private long count;

    /** The same shape and seed always give the same messages. */
    public Messages(Shape shape, long seed) {
        this.shape = shape;
        this.random = new SplittableRandom(seed);
        this.shuffler = new Random(seed);
        this.keyOrder = IntStream.range(0, columns().size()).boxed().collect(Collectors.toList());
        this.userPlace = shape.placeOf(Shape.PARTITION_COLUMN);
        this.checksum = new Checksum.Accumulator(shape.rows().type());
    }

    /** The next message, in UTF-8. */
    public byte[] next() {
        return json(nextRow());
    }

    /** The next message, with a user's id that leaves {@code part} when divided by {@code parts}. */
    public byte[] nextOfPart(int part, int parts) {
        List<Object> row = new ArrayList<>(draw());
        row.set(userPlace, (Long) row.get(userPlace) / parts * parts + part);
        checksum.add(row);
        return json(row);
    }

    byte[] json(List<?> row) {
        buffer.reset();
        try (JsonGenerator json = JSON.createGenerator(buffer)) {
            switch (shape.keys()) {
                case IN_ORDER -> write(json, shape.rows().type(), row);
                case SHUFFLED_WITHOUT_NULLS -> writeShuffled(json, row);
                case INDENTED -> writeIndented(json, row);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return buffer.toByteArray();
    }

    /** The next row as a line of CSV, without its end. Only for a flat shape whose text needs no quotes. */
    public byte[] nextAsCsv() {
        return nextRow().stream()
                .map(value -> Objects.toString(value, ""))
                .collect(Collectors.joining(","))
                .getBytes(UTF_8);
    }

    /** The checksum of all messages so far. */
    public Checksum checksum() {
        return checksum.total();
    }

    /** The checksum of those messages so far that pass {@link Steps#CONDITION}. */
    public Checksum checksumOfKept() {
        return kept;
    }

    List<?> nextRow() {
        List<?> row = draw();
        Checksum own = checksum.add(row);
        if (row.get(userPlace) instanceof Long user && Steps.keeps(user)) {
            kept = kept.plus(own);
        }
        return row;
    }

    /** The next row, which the checksum leaves out. */
    List<?> draw() {
        return (List<?>) Objects.requireNonNull(shape.rows().generator().next(random, count++));
    }

    private List<NestedField> columns() {
        return shape.rows().type().asStructType().fields();
    }

    private void writeShuffled(JsonGenerator json, List<?> row) throws IOException {
        Collections.shuffle(keyOrder, shuffler);
        json.writeStartObject();
        for (int index : keyOrder) {
            if (row.get(index) != null) {
                json.writeFieldName(columns().get(index).name());
                write(json, columns().get(index).type(), row.get(index));
            }
        }
        json.writeEndObject();
    }

    private void writeIndented(JsonGenerator json, List<?> row) throws IOException {
        json.useDefaultPrettyPrinter().writeStartObject();
        for (int i = 0; i < row.size(); i++) {
            if (i < shape.unread().size()) {
                Values.Field unread = shape.unread().get(i);
                json.writeFieldName(unread.name());
                write(json, unread.values().type(), unread.values().generator().next(random, count));
            }
            json.writeFieldName(columns().get(i).name());
            write(json, columns().get(i).type(), row.get(i));
        }
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, Type type, @Nullable Object value) throws IOException {
        if (value == null) {
            json.writeNull();
            return;
        }
        switch (type.typeId()) {
            case STRUCT -> {
                List<NestedField> fields = type.asStructType().fields();
                json.writeStartObject();
                for (int i = 0; i < fields.size(); i++) {
                    json.writeFieldName(fields.get(i).name());
                    write(json, fields.get(i).type(), ((List<?>) value).get(i));
                }
                json.writeEndObject();
            }
            case LIST -> {
                json.writeStartArray();
                for (Object element : (List<?>) value) {
                    write(json, type.asListType().elementType(), element);
                }
                json.writeEndArray();
            }
            case MAP -> {
                json.writeStartObject();
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                    json.writeFieldName(entry.getKey().toString());
                    write(json, type.asMapType().valueType(), entry.getValue());
                }
                json.writeEndObject();
            }
            case TIMESTAMP, DATE -> json.writeString(value.toString());
            default -> json.writeObject(value);
        }
    }
}
