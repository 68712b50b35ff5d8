package dev.tidewater.text;

import dev.tidewater.FileFormat;
import dev.tidewater.Format;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileEncoder;
import dev.tidewater.spi.FileInput;
import dev.tidewater.text.internal.CsvDecoder;
import dev.tidewater.text.internal.CsvEncoder;
import dev.tidewater.text.internal.CsvFileRows;
import dev.tidewater.text.internal.CsvFiles;
import dev.tidewater.text.internal.CsvOptions;
import dev.tidewater.text.internal.Declaration;
import dev.tidewater.text.internal.Projection;
import dev.tidewater.value.Schemas;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * Messages that each hold one RFC 4180 record, in UTF-8, with its fields in the schema's order.
 *
 * <pre>{@code
 * Csv.of("id int, name string, born date").separator(';').pattern("born", "dd.MM.yyyy")
 * }</pre>
 *
 * <p>An empty field is null, and {@code ""} is the empty string. A wrong number of fields, or a value that its column
 * cannot hold without loss or guesswork, makes the message a bad record.
 */
public final class Csv implements Format, FileFormat {
    private static final long serialVersionUID = 1L;

    private final Declaration declaration;
    private final char separator;

    private Csv(Declaration declaration, char separator) {
        this.declaration = declaration;
        this.separator = separator;
    }

    /** Reads the fields that this text declares, in the syntax of {@link Schemas#parse}. */
    public static Csv of(String schema) {
        return of(Schemas.parse(schema));
    }

    /**
     * Reads the fields of this schema.
     *
     * @throws IllegalArgumentException if one is a struct, a list or a map
     */
    public static Csv of(Schema schema) {
        for (Types.NestedField field : schema.columns()) {
            if (field.type().isNestedType()) {
                throw new IllegalArgumentException("Field '" + field.name() + "' is a " + Schemas.describe(field.type())
                        + ", which CSV cannot hold. Declare it as a string.");
            }
        }
        return new Csv(Declaration.of(schema), ',');
    }

    /** Writes every column of the rows that it is given, in their order. It cannot read. */
    public static Csv allColumns() {
        return new Csv(Declaration.ofAllColumns(), ',');
    }

    /**
     * Reads files whose first row names the columns, and infers the types from all of their values when the pipeline
     * starts. A column gets a type only if that changes none of its values; otherwise it is a string.
     */
    public static CsvWithHeader withHeader() {
        return new CsvWithHeader(CsvOptions.Columns.INFERRED, Declaration.ofAllColumns());
    }

    /** Reads these columns of files whose first row names them, in whatever order. Other columns are skipped. */
    public static CsvWithHeader withHeader(String schema) {
        return new CsvWithHeader(CsvOptions.Columns.BY_NAME, of(schema).declaration);
    }

    /** Sets what stands between fields: any ASCII character but a quote, a line break or NUL. The default is a comma. */
    public Csv separator(char character) {
        return new Csv(declaration, checkSeparator(character));
    }

    static char checkSeparator(char character) {
        if (character > Byte.MAX_VALUE || "\"\r\n\0".indexOf(character) >= 0) {
            throw new IllegalArgumentException("The separator must be an ASCII character other than a quote, a line"
                    + " break or NUL, but is " + CsvDecoder.literal(character));
        }
        return character;
    }

    /**
     * Reads numbers in a date, time or timestamp field as a count since 1970, or since midnight for a time.
     *
     * @param unit {@code SECONDS}, {@code MILLIS}, {@code MICROS}, {@code NANOS} or, for a date, {@code DAYS}
     */
    public Csv epoch(String field, ChronoUnit unit) {
        return new Csv(declaration.withEpoch(field, unit), separator);
    }

    /**
     * Reads a date, time or timestamp field by a pattern, in place of ISO 8601.
     *
     * @param pattern as for {@link java.time.format.DateTimeFormatter}, such as {@code dd/MM/yyyy HH:mm}
     */
    public Csv pattern(String field, String pattern) {
        return new Csv(declaration.withPattern(field, pattern), separator);
    }

    /**
     * Sets the size above which a message is a bad record. The default is a 32nd of the heap, up to 64 MiB. A Kafka
     * source refuses a message above a 16th of the heap whatever this says.
     */
    public Csv maxMessageBytes(int bytes) {
        return new Csv(declaration.withMaxMessageBytes(bytes), separator);
    }

    @Override
    public Schema schema() {
        return declaration.forReading(this).schema();
    }

    @Override
    public Decoder decoder() {
        return new CsvDecoder(declaration.forReading(this), separator);
    }

    @Override
    public Encoder encoder(Schema input) {
        return new CsvEncoder(declaration.forWriting(input), separator, input);
    }

    @Override
    public FileDecoder decoderFor(Supplier<List<FileInput>> files) {
        return CsvFiles.of(
                new CsvOptions(CsvOptions.Columns.BY_POSITION, declaration.forReading(this), separator, null, false),
                files);
    }

    @Override
    public FileEncoder encoderFor(Schema input) {
        return CsvFileRows.encoder(encoder(input), separator, false);
    }

    /** Reads some of the declared fields, or the only one under any name. */
    @Override
    public Optional<Format> projectedTo(Schema columns) {
        return Projection.ofCsv(this, declaration, separator, columns);
    }

    @Override
    public String toString() {
        return (declaration.takesAllColumns() ? "Csv.allColumns()" : "Csv(" + Schemas.describe(schema()) + ")")
                + (separator == ',' ? "" : ".separator(" + CsvDecoder.literal(separator) + ")")
                + declaration.describeOptions();
    }
}
