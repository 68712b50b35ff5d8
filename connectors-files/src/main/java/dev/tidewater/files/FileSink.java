package dev.tidewater.files;

import dev.tidewater.FileFormat;
import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.files.internal.FileCommitter;
import dev.tidewater.files.internal.Location;
import dev.tidewater.files.internal.WriteOptions;
import dev.tidewater.spi.SinkCommitter;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A {@link FileSet} with options for writing. Each method returns a changed copy.
 *
 * <pre>{@code
 * FileSet.at("s3://exports/clicks").format(Csv.withHeader()).compressed(Compression.GZIP).overwrite()
 * }</pre>
 *
 * <p>Every row ends up in exactly one file, and a file appears only when it is complete and committed. The files of one
 * commit appear one by one, so a reader may see some of them before the rest.
 */
public final class FileSink implements Sink {
    private static final long serialVersionUID = 1L;

    private final Location location;
    private final @Nullable FileFormat format;
    private final WriteOptions options;

    FileSink(Location location, @Nullable FileFormat format, WriteOptions options) {
        this.location = location;
        this.format = format;
        this.options = options;
    }

    /** Says what the files hold. */
    public FileSink format(FileFormat fileFormat) {
        return new FileSink(location, fileFormat, options);
    }

    /** Compresses each text file as a whole. */
    public FileSink compressed(Compression compression) {
        return with(options.compressed(Objects.requireNonNull(compression, "compression")));
    }

    /**
     * Sets the size, after compression, at which a task ends its file and starts the next. The default is 128 MiB.
     *
     * @throws IllegalArgumentException unless it is from 1 byte to 4 GiB
     */
    public FileSink targetFileSize(long bytes) {
        return with(options.withTargetBytes(bytes));
    }

    /**
     * Makes each run read all of its source, and replace the files that any pipeline has written to the folder. It
     * deletes no others, and so refuses a folder that has other data in it.
     */
    public FileSink overwrite() {
        return with(options.overwriting());
    }

    /** Lets an {@link #overwrite()} that has no rows empty the folder. */
    public FileSink allowEmpty() {
        return with(options.allowingEmpty());
    }

    @Override
    public boolean isOverwrite() {
        return options.overwrite();
    }

    @Override
    public boolean allowsEmptyOverwrite() {
        return options.allowEmpty();
    }

    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        return FileCommitter.open(location, pipeline, requireFormat(), input, options);
    }

    @Override
    public SinkCommitter openPositions(String pipeline) {
        return FileCommitter.openUnchecked(location, pipeline, requireFormat(), new Schema(), options);
    }

    @Override
    public String toString() {
        return "FileSet(" + location + ")" + (format == null ? "" : ".format(" + format + ")") + options;
    }

    private FileFormat requireFormat() {
        if (format == null) {
            throw new PipelineException(this + " has no format. Add one, such as .format(Csv.withHeader()).");
        }
        return format;
    }

    private FileSink with(WriteOptions changed) {
        return new FileSink(location, format, changed);
    }
}
