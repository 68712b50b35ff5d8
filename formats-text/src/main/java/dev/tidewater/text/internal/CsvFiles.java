package dev.tidewater.text.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileInput;
import dev.tidewater.value.Names;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Reads CSV files, each by its own separator and order of columns. */
public final class CsvFiles implements FileDecoder {
    private static final long serialVersionUID = 1L;

    private final CsvOptions options;
    private final Declaration declaration;
    private final long[] evidence;
    private final long[] surveyed;
    private final SkippedNames skippedNames = new SkippedNames();

    /**
     * Takes what was declared or inferred.
     *
     * @param evidence for each column, what its type was inferred from; zero if it was declared, or is text
     * @param surveyed the sorted fingerprints of the files that gave the evidence
     */
    CsvFiles(CsvOptions options, Declaration declaration, long[] evidence, long[] surveyed) {
        this.options = options;
        this.declaration = declaration;
        this.evidence = evidence;
        this.surveyed = surveyed;
    }

    public static CsvFiles of(CsvOptions options, Supplier<List<FileInput>> files) {
        Declaration declared = options.declared();
        return options.columns() == CsvOptions.Columns.INFERRED
                ? CsvSurvey.infer(options, files.get())
                : new CsvFiles(
                        options, declared, new long[declared.schema().columns().size()], new long[0]);
    }

    @Override
    public Schema schema() {
        return declaration.schema();
    }

    @Override
    public long end(FileInput file) {
        return file.size();
    }

    @Override
    public Cursor open(FileInput file, long from, long to) throws IOException {
        Optional<CsvLayout> found = CsvHeader.find(file, options);
        CsvLayout layout = found.orElseGet(() -> CsvLayout.bare(','));
        int[] columns = found.isPresent() ? columnsOf(file, layout) : new int[0];
        boolean unseen = Arrays.binarySearch(surveyed, file.fingerprint()) < 0;
        CsvRowDecoder decoder = new CsvRowDecoder(options, declaration, layout, columns, evidence.clone(), unseen);
        return new TextCursor(layout.open(file, decoder.lines, from, declaration.maxMessageBytes()), decoder, from, to);
    }

    /** Returns the column of each field of a file, or {@link Names#ABSENT}. Every column must be there, once. */
    int[] columnsOf(FileInput file, CsvLayout layout) {
        List<Types.NestedField> fields = schema().columns();
        int[] columns = new int[layout.names().size()];
        int[] positions = new int[fields.size()];
        ToIntFunction<String> indexes = Names.indexesOf(fields);
        for (int i = 0; i < columns.length; i++) {
            String name = layout.name(i);
            int column = indexes.applyAsInt(name);
            columns[i] = column;
            if (column != Names.ABSENT && positions[column] > 0) {
                throw new PipelineException("The header of " + file.name() + " has '" + name + "' twice, as columns "
                        + positions[column] + " and " + (i + 1) + ". Rename one, or declare only the other columns,"
                        + " with Csv.withHeader(\"name type, ...\").");
            } else if (column != Names.ABSENT) {
                positions[column] = i + 1;
            } else if (options.columns() == CsvOptions.Columns.BY_NAME
                    && !layout.names().get(i).isEmpty()) {
                skippedNames.add("'" + name + "'");
            }
        }
        for (int column = 0; column < positions.length; column++) {
            if (positions[column] == 0) {
                throw new PipelineException("The header of " + file.name() + " has no column '"
                        + fields.get(column).name() + "'"
                        + (options.columns() == CsvOptions.Columns.INFERRED ? ", which other files have" : "")
                        + ". It has " + layout.names() + ".");
            }
        }
        return columns;
    }
}
