package dev.tidewater.text;

import dev.tidewater.FileFormat;
import dev.tidewater.Format;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileEncoder;
import dev.tidewater.spi.FileInput;
import dev.tidewater.text.internal.Declaration;
import dev.tidewater.text.internal.Inference;
import dev.tidewater.text.internal.JsonDecoder;
import dev.tidewater.text.internal.JsonEncoder;
import dev.tidewater.text.internal.JsonFiles;
import dev.tidewater.text.internal.LineEncoder;
import dev.tidewater.text.internal.Projection;
import dev.tidewater.text.internal.SkippedNames;
import dev.tidewater.value.Schemas;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;

/**
 * Messages that each hold one JSON object, in UTF-8.
 *
 * <pre>{@code
 * Json.of("user_id long not null, ts timestamptz, tags list<string>").epoch("ts", ChronoUnit.MILLIS)
 * }</pre>
 *
 * <p>The schema is a projection: other fields are skipped, counted and named once in the log. A missing field is null.
 * A value that its column cannot hold without loss or guesswork makes the message a bad record, as does nesting over
 * 1,000 levels deep.
 */
public final class Json implements Format, FileFormat {
    private static final long serialVersionUID = 1L;

    private final Declaration declaration;
    private final SkippedNames skippedNames = new SkippedNames();

    private Json(Declaration declaration) {
        this.declaration = declaration;
    }

    /** Reads the fields that this text declares, in the syntax of {@link Schemas#parse}. */
    public static Json of(String schema) {
        return of(Schemas.parse(schema));
    }

    /**
     * Reads the fields of this schema.
     *
     * @throws IllegalArgumentException if it has a type that JSON cannot give, such as a map with structs for keys
     */
    public static Json of(Schema schema) {
        return new Json(Declaration.of(schema));
    }

    /** Reads every field, with columns and types that come from the messages, and grow with them. */
    public static InferredJson inferred() {
        return new InferredJson(Inference.defaults(), "");
    }

    /** Writes every column of the rows that it is given. It cannot read. */
    public static Json allColumns() {
        return new Json(Declaration.ofAllColumns());
    }

    /**
     * Reads numbers in a date, time or timestamp field as a count since 1970, or since midnight for a time.
     *
     * @param field a name or a path: {@code ts}, {@code order.placed}, {@code times.element}, {@code seen.value}
     * @param unit {@code SECONDS}, {@code MILLIS}, {@code MICROS}, {@code NANOS} or, for a date, {@code DAYS}
     */
    public Json epoch(String field, ChronoUnit unit) {
        return new Json(declaration.withEpoch(field, unit));
    }

    /**
     * Reads a date, time or timestamp field by a pattern, in place of ISO 8601.
     *
     * @param field a name or a path, as for {@link #epoch}
     * @param pattern as for {@link java.time.format.DateTimeFormatter}, such as {@code dd/MM/yyyy HH:mm}
     */
    public Json pattern(String field, String pattern) {
        return new Json(declaration.withPattern(field, pattern));
    }

    /** Holds any JSON value in these string fields as its text, a string's quotes included, and writes it back so. */
    public Json jsonText(String... fields) {
        return new Json(declaration.withTrait(Declaration.Trait.JSON_TEXT, List.of(fields)));
    }

    /** Makes a number a bad record if one of these double fields would lose any of its digits. */
    public Json exact(String... fields) {
        return new Json(declaration.withTrait(Declaration.Trait.EXACT, List.of(fields)));
    }

    /** Writes these fields without their keys where they are null. */
    public Json omitNull(String... fields) {
        return new Json(declaration.withTrait(Declaration.Trait.OMIT_NULL, List.of(fields)));
    }

    /**
     * Sets the size above which a message is a bad record. The default is a 32nd of the heap, up to 64 MiB. A Kafka
     * source refuses a message above a 16th of the heap whatever this says.
     */
    public Json maxMessageBytes(int bytes) {
        return new Json(declaration.withMaxMessageBytes(bytes));
    }

    @Override
    public Schema schema() {
        return declaration.forReading(this).schema();
    }

    @Override
    public Decoder decoder() {
        return new JsonDecoder(declaration.forReading(this), skippedNames);
    }

    @Override
    public Encoder encoder(Schema input) {
        return new JsonEncoder(declaration.forWriting(input), input);
    }

    @Override
    public FileDecoder decoderFor(Supplier<List<FileInput>> files) {
        return new JsonFiles(this, declaration.maxMessageBytes());
    }

    @Override
    public FileEncoder encoderFor(Schema input) {
        return new LineEncoder(encoder(input), ".jsonl", "");
    }

    /** Reads any fields, declared or not, with the spellings that were declared for them. */
    @Override
    public Optional<Format> projectedTo(Schema columns) {
        return Projection.ofJson(this, declaration, columns);
    }

    @Override
    public String toString() {
        return (declaration.takesAllColumns() ? "Json.allColumns()" : "Json(" + Schemas.describe(schema()) + ")")
                + declaration.describeOptions();
    }
}
