package dev.tidewater.text;

import dev.tidewater.FileFormat;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileEncoder;
import dev.tidewater.spi.FileInput;
import dev.tidewater.text.internal.CsvDecoder;
import dev.tidewater.text.internal.CsvEncoder;
import dev.tidewater.text.internal.CsvFileRows;
import dev.tidewater.text.internal.CsvFiles;
import dev.tidewater.text.internal.CsvOptions;
import dev.tidewater.text.internal.Declaration;
import dev.tidewater.value.Schemas;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;

/**
 * CSV files whose first row names the columns; see {@link Csv#withHeader()}.
 *
 * <pre>{@code
 * Csv.withHeader().types("zip string, born date").pattern("born", "dd.MM.yyyy")
 * }</pre>
 *
 * <p>Each file has its own separator and order of columns. Blank rows and a title above the header are left out, and
 * names match whatever their case and padding. What could be read in two ways is refused, with the option that settles
 * it.
 */
public final class CsvWithHeader implements FileFormat {
    private static final long serialVersionUID = 1L;

    private final CsvOptions options;

    CsvWithHeader(CsvOptions.Columns columns, Declaration declared) {
        this(new CsvOptions(columns, declared, null, null, false));
    }

    private CsvWithHeader(CsvOptions options) {
        this.options = options;
    }

    /**
     * Declares the types of some columns, in the syntax of {@link Schemas#parse}, and leaves the rest to inference.
     *
     * @throws IllegalStateException if columns have been declared already
     */
    public CsvWithHeader types(String columns) {
        if (!options.declared().schema().columns().isEmpty()) {
            throw new IllegalStateException("Types have been declared already, in " + this);
        }
        return with(Declaration.of(Csv.of(columns).schema()).sizedAs(options.declared()));
    }

    /** Sets what stands between fields, in place of detecting a comma, a semicolon, a tab or a bar. */
    public CsvWithHeader separator(char character) {
        return new CsvWithHeader(new CsvOptions(
                options.columns(),
                options.declared(),
                Csv.checkSeparator(character),
                options.skipLines(),
                options.decimalComma()));
    }

    /** Says how many lines stand above the header, in place of detecting a title. */
    public CsvWithHeader skipLines(int lines) {
        if (lines < 0) {
            throw new IllegalArgumentException("The number of lines to skip is negative: " + lines);
        }
        return new CsvWithHeader(new CsvOptions(
                options.columns(), options.declared(), options.separator(), lines, options.decimalComma()));
    }

    /** Reads {@code 1,234} as a little over one. Text with a point in it is then no number. */
    public CsvWithHeader decimalComma() {
        return new CsvWithHeader(
                new CsvOptions(options.columns(), options.declared(), options.separator(), options.skipLines(), true));
    }

    /** As {@link Csv#epoch}, for a column whose type is declared. */
    public CsvWithHeader epoch(String field, ChronoUnit unit) {
        return with(declaring(field).withEpoch(field, unit));
    }

    /** As {@link Csv#pattern}, for a column whose type is declared. */
    public CsvWithHeader pattern(String field, String pattern) {
        return with(declaring(field).withPattern(field, pattern));
    }

    /** Sets the size above which a record is bad. The default is a 32nd of the heap, up to 64 MiB. */
    public CsvWithHeader maxMessageBytes(int bytes) {
        return with(options.declared().withMaxMessageBytes(bytes));
    }

    @Override
    public FileDecoder decoderFor(Supplier<List<FileInput>> files) {
        return CsvFiles.of(options, files);
    }

    @Override
    public FileEncoder encoderFor(Schema input) {
        boolean hasTypes = isInferred() && !options.declared().takesAllColumns();
        if (hasTypes || options.skipLines() != null || options.decimalComma()) {
            throw new PipelineException(this + " cannot be written: types, skipLines and decimalComma are for reading."
                    + " To choose the columns and their types, use Csv.withHeader(schema).");
        }
        char separator = Objects.requireNonNullElse(options.separator(), ',');
        return CsvFileRows.encoder(
                new CsvEncoder(options.declared().forWriting(input), separator, input), separator, true);
    }

    @Override
    public String toString() {
        String declared = Schemas.describe(options.declared().schema());
        Character separator = options.separator();
        return (isInferred() ? "Csv.withHeader()" : "Csv.withHeader(" + declared + ")")
                + (isInferred() && !declared.isEmpty() ? ".types(" + declared + ")" : "")
                + (separator == null ? "" : ".separator(" + CsvDecoder.literal(separator) + ")")
                + (options.skipLines() == null ? "" : ".skipLines(" + options.skipLines() + ")")
                + (options.decimalComma() ? ".decimalComma()" : "")
                + options.declared().describeOptions();
    }

    private boolean isInferred() {
        return options.columns() == CsvOptions.Columns.INFERRED;
    }

    private Declaration declaring(String field) {
        if (isInferred() && options.declared().schema().caseInsensitiveFindField(field) == null) {
            throw new IllegalArgumentException(
                    "Declare the type of '" + field + "' first, as in .types(\"" + field + " date\")");
        }
        return options.declared();
    }

    private CsvWithHeader with(Declaration declared) {
        return new CsvWithHeader(new CsvOptions(
                options.columns(), declared, options.separator(), options.skipLines(), options.decimalComma()));
    }
}
