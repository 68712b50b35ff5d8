package dev.tidewater.parquet;

import dev.tidewater.FileFormat;
import dev.tidewater.parquet.internal.read.ParquetFiles;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileEncoder;
import dev.tidewater.spi.FileInput;
import dev.tidewater.value.Schemas;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Parquet files from any writer. Fields are matched by name, whether or not they have ids. A sink writes all columns, or
 * the declared ones.
 *
 * <pre>{@code
 * FileSet.at("trips/").format(Parquet.files())
 * }</pre>
 */
public final class Parquet implements FileFormat {
    private static final long serialVersionUID = 1L;

    private final @Nullable Schema declared;

    private Parquet(@Nullable Schema declared) {
        this.declared = declared;
    }

    /** Reads every column that any of the files has, in the widest of its types. It is null where a file lacks it. */
    public static Parquet files() {
        return new Parquet(null);
    }

    /**
     * Reads only these columns, declared in the syntax of {@link Schemas#parse}. A type may be wider than the file's,
     * {@code string} in place of {@code binary}, or a timestamp of another precision if no value is changed by it.
     */
    public static Parquet files(String schema) {
        return new Parquet(Schemas.parse(schema));
    }

    @Override
    public FileDecoder decoderFor(Supplier<List<FileInput>> files) {
        return declared == null ? ParquetFiles.covering(files.get()) : new ParquetFiles(declared, true);
    }

    @Override
    public FileEncoder encoderFor(Schema input) {
        return new ParquetEncoder(declared == null ? input : declared, input);
    }

    @Override
    public String toString() {
        return "Parquet.files(" + (declared == null ? "" : Schemas.describe(declared)) + ")";
    }
}
