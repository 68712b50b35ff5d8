package dev.tidewater.files;

import dev.tidewater.FileFormat;
import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.files.internal.FileEnumerator;
import dev.tidewater.files.internal.FileReader;
import dev.tidewater.files.internal.Inputs;
import dev.tidewater.files.internal.Location;
import dev.tidewater.files.internal.Progress;
import dev.tidewater.files.internal.ReadOptions;
import dev.tidewater.files.internal.WriteOptions;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A file, a folder or a glob, on a local disk or on S3, or one file on a web server.
 *
 * <pre>{@code
 * FileSet.at("iris.csv").format(Csv.withHeader())
 * FileSet.at("s3://logs/2024/*.jsonl.gz").format(Json.of("ts timestamptz, line string")).watch()
 * }</pre>
 *
 * <p>Each file is loaded once: a later run of the same pipeline reads only new files, and stops if one that it has
 * loaded has changed. Files whose names end in {@code .gz} or {@code .zst} are decompressed.
 *
 * <p>As a sink it adds files to a folder, exactly once; see {@link FileSink}.
 */
public final class FileSet implements Source, Sink {
    private static final long serialVersionUID = 1L;
    private static final Duration DEFAULT_QUIET_TIME = Duration.ofSeconds(5);

    private final Location location;
    private final @Nullable FileFormat format;
    private final ReadOptions options;
    // Settled at first use and serialized, so that tasks never infer a schema of their own.
    private @Nullable FileDecoder decoder;

    private FileSet(Location location, @Nullable FileFormat format, ReadOptions options) {
        this.location = location;
        this.format = format;
        this.options = options;
    }

    /**
     * Names the files by a path, or by a URL that starts with {@code file:}, {@code http:}, {@code https:} or
     * {@code s3:}. A folder stands for all files in and below it but hidden and temporary ones. A path or an S3 URL
     * may be a {@linkplain java.nio.file.FileSystem#getPathMatcher glob}.
     *
     * @throws IllegalArgumentException for another kind of URL
     */
    public static FileSet at(String location) {
        return new FileSet(Location.parse(location), null, ReadOptions.DEFAULTS);
    }

    /** Names a local file or folder. The path is never a glob. */
    public static FileSet at(Path path) {
        return new FileSet(Location.of(path), null, ReadOptions.DEFAULTS);
    }

    /** Says what the files hold. */
    public FileSet format(FileFormat fileFormat) {
        return new FileSet(location, fileFormat, options);
    }

    /**
     * Sets a property of Iceberg's {@code S3FileIO}, such as {@code s3.endpoint}. Its value is never printed.
     *
     * @throws IllegalArgumentException if the files are not on S3
     */
    public FileSet property(String name, String value) {
        return new FileSet(location.withProperty(name, value), format, options);
    }

    /** Names the encoding of text files that are not in UTF-8. */
    public FileSet charset(Charset charset) {
        return new FileSet(location, format, options.withCharset(charset));
    }

    /** Leaves out the files that match a glob, by their name or by their path below the folder. */
    public FileSet excluding(String glob) {
        return new FileSet(location, format, options.excluding(glob));
    }

    /**
     * Vouches that no loaded file is rewritten, and that none arrives with an old time. The position keeps only checksums
     * of all but the newest files, so once old files have been removed, a run may otherwise have to stop and ask.
     */
    public FileSet trustFileTimes() {
        return new FileSet(location, format, options.trustingTimes());
    }

    /** Goes on to load files as they arrive, each once it has not changed for five seconds. */
    public FileSet watch() {
        return watch(DEFAULT_QUIET_TIME);
    }

    /**
     * Goes on to load files as they arrive.
     *
     * @param quietTime how long a local file must be unchanged to count as complete; zero if writers rename their files
     *     into place
     */
    public FileSet watch(Duration quietTime) {
        if (location.kind() == Location.Kind.HTTP) {
            throw new IllegalArgumentException("Only a folder can be watched, and " + location + " is one file");
        }
        return new FileSet(location, format, options.watching(quietTime));
    }

    /** As a sink, see {@link FileSink#compressed}. */
    public FileSink compressed(Compression compression) {
        return sink().compressed(compression);
    }

    /** As a sink, see {@link FileSink#targetFileSize}. */
    public FileSink targetFileSize(long bytes) {
        return sink().targetFileSize(bytes);
    }

    /** As a sink, see {@link FileSink#overwrite}. */
    public FileSink overwrite() {
        return sink().overwrite();
    }

    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        return sink().openCommitter(pipeline, input);
    }

    @Override
    public SinkCommitter openPositions(String pipeline) {
        return sink().openPositions(pipeline);
    }

    @Override
    public Schema schema() {
        return decoder().schema();
    }

    @Override
    public SplitEnumerator openEnumerator() {
        return new FileEnumerator(decoder(), new Inputs(location, options));
    }

    @Override
    public SplitReader openReader() {
        return new FileReader(decoder(), new Inputs(location, options));
    }

    @Override
    public SourcePosition compact(SourcePosition position) {
        return Progress.compact(position);
    }

    @Override
    public String toString() {
        return "FileSet(" + location + ")" + (format == null ? "" : ".format(" + format + ")") + options;
    }

    private FileSink sink() {
        if (!options.equals(ReadOptions.DEFAULTS)) {
            throw new PipelineException(this + " cannot be written, because " + options + " is for reading.");
        }
        return new FileSink(location, format, WriteOptions.DEFAULTS);
    }

    private synchronized FileDecoder decoder() {
        if (format == null) {
            throw new PipelineException(this + " has no format. Add one, such as .format(Csv.withHeader()).");
        }
        if (decoder == null) {
            try (Inputs inputs = new Inputs(location, options)) {
                decoder = inputs.decoderOf(format);
            }
        }
        return decoder;
    }
}
